import { indentUnit } from "@codemirror/language";
import { StateField, type Text, type Transaction } from "@codemirror/state";
import detectIndent from "detect-indent";

const USUAL_UNIT = "  ";
const SAMPLE_CHARACTERS = 30_000;
/** The stars of a long comment stand one space in, whatever the file's style. */
const COMMENT_LINES = /^\s*\*.*$/gm;

/** Indents as the file does. Only a paste makes it look again, or each press of Tab would change the answer. */
export const indentLikeTheFile = StateField.define<string>({
  create: ({ doc }) => unitOf(doc),
  update: (unit, transaction) => (addsManyLines(transaction) ? unitOf(transaction.newDoc) : unit),
  provide: (field) => indentUnit.from(field),
});

function unitOf(text: Text): string {
  return detectIndent(text.sliceString(0, SAMPLE_CHARACTERS).replace(COMMENT_LINES, "")).indent || USUAL_UNIT;
}

function addsManyLines(transaction: Transaction): boolean {
  let lines = 0;
  transaction.changes.iterChanges((_from, _to, _newFrom, _newTo, inserted) => {
    lines = Math.max(lines, inserted.lines);
  });
  // Enter between two braces makes three lines.
  return lines > (transaction.isUserEvent("input.paste") ? 1 : 3);
}

import { closeBrackets, closeBracketsKeymap, insertBracket } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { StyleModule } from "style-mod";
import type { SourceFile } from "../state/files.ts";
import { indentLikeTheFile } from "./indentation.ts";
import { languageOf } from "./language.ts";

// CodeMirror adds a <style> element to a document, which the Content-Security-Policy forbids. For a shadow
// root it builds a style sheet object instead, so it gets one of those and the document adopts the sheet.
const styleHost = document.createElement("div").attachShadow({ mode: "open" });
const mountStyles = StyleModule.mount;
StyleModule.mount = (_root, modules) => {
  mountStyles(styleHost, modules);
  document.adoptedStyleSheets = [...styleHost.adoptedStyleSheets];
};

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "token-keyword" },
  { tag: [tags.number, tags.atom, tags.bool, tags.null, tags.typeName], class: "token-number" },
  { tag: [tags.string, tags.regexp], class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
]);

// Typing over a selection makes the browser carry its colours over in a style attribute, also forbidden.
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    if (editor.state.readOnly) return true;
    if (inputType !== "insertText" || data === null || editor.state.selection.main.empty) return false;
    const typed = { ...editor.state.replaceSelection(data), userEvent: "input.type", scrollIntoView: true };
    editor.dispatch(insertBracket(editor.state, data) ?? editor.state.update(typed));
    return true;
  },
});

/** Mod-Enter is Run. The others need several carets, or a panel that has no style here. */
const UNBOUND_KEYS = ["Mod-Enter", "Mod-d", "Mod-Shift-l", "Mod-Alt-g"];
const keys = [...closeBracketsKeymap, ...searchKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab];

/** An ordinary JavaScript editor. After Escape, CodeMirror lets Tab move the focus on. */
export const plainEditor = [
  lineNumbers(),
  history(),
  highlightSpecialChars(),
  typeOverSelection,
  indentOnInput(),
  indentLikeTheFile,
  bracketMatching(),
  closeBrackets(),
  search({ top: true }),
  syntaxHighlighting(colours),
  keymap.of(keys.filter(({ key = "" }) => !UNBOUND_KEYS.includes(key))),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({
    "aria-label": "JavaScript source",
    "aria-description": "Tab indents. To leave, press Escape and then Tab.",
    tabindex: "0",
  }),
];

/** The part of the editor that depends on the file. */
export function editorFor({ name, generated = false }: SourceFile, isMain: boolean): Extension {
  const hint = isMain
    ? "Type or paste JavaScript, or drop files here. It runs as you type."
    : `Export something here, and import it from "./${name}".`;
  return [languageOf(name), placeholder(hint), EditorState.readOnly.of(generated)];
}

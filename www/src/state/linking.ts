// Ties the source and the listings together: each lights up what belongs to the same place.
import { batch, signal } from "@preact/signals";
import type { SourceRange } from "bailout";

/** One expression, or a whole line of the source. */
export type Place = SourceRange | { file: number; line: number };

export const hovered = signal<Place | undefined>(undefined);
/** Stays when the tab changes, so a value can be followed from bytecode to x86. */
export const pinned = signal<Place | undefined>(undefined);

/** The id of the file that the user turned to. Without one, the editor follows the selection. */
export const chosenFile = signal<number | undefined>(undefined);

/** Selects a place from outside the source, so that the editor turns to its file. */
export function pin(place: Place | undefined) {
  batch(() => {
    pinned.value = place;
    chosenFile.value = undefined;
  });
}

/** What the editor is asked to do. Each request is a new object, so asking twice does it twice. */
export const editorRequest = signal<{ caretAt: SourceRange; focus: boolean } | { find: true } | undefined>(
  undefined,
);

/** Selects a range, and puts the editor's caret at its start. */
export function goTo(range: SourceRange, focus: boolean) {
  batch(() => {
    pin(range);
    editorRequest.value = { caretAt: range, focus };
  });
}

export function isAt(range: SourceRange | null | undefined, place: Place | undefined): boolean {
  if (!inScript(range) || range.file !== place?.file || range.line !== place.line) return false;
  return !("column" in place) || (range.column === place.column && range.endColumn === place.endColumn);
}

export function inScript(range: SourceRange | null | undefined): range is SourceRange {
  return typeof range?.file === "number";
}

/** Event handlers that light up a range while the pointer or the focus is on an element. */
export function lights(range: SourceRange | null | undefined) {
  const on = () => {
    hovered.value = inScript(range) ? range : undefined;
  };
  const off = () => {
    hovered.value = undefined;
  };
  return { onMouseEnter: on, onFocus: on, onMouseLeave: off, onBlur: off };
}

// Ties the source and the listings together: each lights up what belongs to the same place.
import { signal } from "@preact/signals";
import type { SourceRange } from "bailout";

/** One expression, or a whole line of the source. */
export type Place = SourceRange | { line: number };

export const hovered = signal<Place | undefined>(undefined);
/** Stays when the tab changes, so a value can be followed from bytecode to x86. */
export const pinned = signal<Place | undefined>(undefined);

export function isAt(range: SourceRange | null | undefined, place: Place | undefined): boolean {
  if (!inScript(range) || range.line !== place?.line) return false;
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

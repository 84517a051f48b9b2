import { diffArrays } from "diff/lib/diff/array.js";

/** Past this many edits the lines have nothing to do with each other, and finding out takes long. */
const MAX_EDITS = 2000;

interface Change<Line> {
  before: Line[];
  after: Line[];
  same: boolean;
}

/** Splits two listings into stretches that are the same and stretches that differ, going by each line's gist. */
export function changesBetween<Line extends { text: string }>(
  before: Line[],
  after: Line[],
  gist = (text: string) => text,
): Change<Line>[] {
  const texts = (lines: Line[]) => lines.map(({ text }) => gist(text));
  const parts = diffArrays(texts(before), texts(after), { maxEditLength: MAX_EDITS });
  if (!parts) return [{ before, after, same: false }];
  const changes: Change<Line>[] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of parts) {
    const change = {
      before: added ? [] : before.slice(left, left + count),
      after: removed ? [] : after.slice(right, right + count),
      same: !added && !removed,
    };
    left += change.before.length;
    right += change.after.length;
    const last = changes.at(-1);
    if (last && !last.same && added) last.after = change.after;
    else changes.push(change);
  }
  return changes;
}

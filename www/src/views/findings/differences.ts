// What differs between two runs, and between the programs that made them.
import type { Options, Report } from "bailout";
import { diffArrays } from "diff";
import { type Files, labelOf } from "../../state/files.ts";
import { shortReason } from "../../text.ts";

/** Past this many changed lines a diff takes long, and is of no use to read. */
const MAX_CHANGED_LINES = 400;

export interface Change<Item> {
  /** As the later run has it, if it does. */
  item: Item;
  before: number;
  after: number;
}

/** By cost. A side that lacks the finding has 0. */
export function findingChanges(before: Report, after: Report) {
  return changesOf(
    [before.findings, after.findings],
    ({ identity }) => identity,
    ({ cost }) => cost,
  );
}

/** By number, without those of warming up. Lines move, so a deopt is known by its function and its reason. */
export function deoptChanges(before: Report, after: Report) {
  const real = ({ deopts }: Report) => deopts.filter(({ warmUp }) => !warmUp);
  return changesOf(
    [real(before), real(after)],
    (deopt) => `${deopt.function} ${shortReason(deopt.reason)}`,
    () => 1,
  );
}

function changesOf<Item>(
  [earlier, later]: [Item[], Item[]],
  keyOf: (item: Item) => string,
  weigh: (item: Item) => number,
): Change<Item>[] {
  const changes = new Map<string, Change<Item>>();
  for (const [side, items] of [
    ["before", earlier],
    ["after", later],
  ] as const) {
    for (const item of items) {
      const change = { before: 0, after: 0, ...changes.get(keyOf(item)), item };
      change[side] += weigh(item);
      changes.set(keyOf(item), change);
    }
  }
  const size = ({ before, after }: Change<Item>) => Math.abs(after - before);
  return [...changes.values()].sort((a, b) => size(b) - size(a));
}

export interface ChangedLine {
  added: boolean;
  text: string;
  /** Such as "12" or "util.js:12". */
  place: string;
}

/** Undefined if the programs have too little in common. */
export function changedLines(before: Files, after: Files): ChangedLine[] | undefined {
  // The main files belong together whatever they are called.
  const byName = ([main, ...others]: Files) =>
    new Map([["", main], ...others.map((file) => [file.name, file] as const)]);
  const [earlier, later] = [byName(before), byName(after)];
  const lines: ChangedLine[] = [];
  for (const key of new Set([...earlier.keys(), ...later.keys()])) {
    const [old, current] = [earlier.get(key), later.get(key)];
    const [oldLines = [], newLines = []] = [old, current].map((file) => file?.text.split(/\r\n?|\n/));
    const changes = diffArrays(oldLines, newLines, { maxEditLength: MAX_CHANGED_LINES });
    if (!changes) return undefined;
    const file = current ?? old;
    const prefix = file && earlier.size + later.size > 2 ? `${labelOf(file)}:` : "";
    let [oldLine, newLine] = [1, 1];
    for (const { added, removed, value } of changes) {
      const first = added ? newLine : oldLine;
      if (added || removed)
        lines.push(...value.map((text, index) => ({ added, text, place: `${prefix}${first + index}` })));
      if (!added) oldLine += value.length;
      if (!removed) newLine += value.length;
    }
  }
  return lines;
}

/** Such as "disable: default → gvn". */
export function changedOptions(before: Options, after: Options): string[] {
  const describe = (value: unknown) =>
    value === undefined ? "default" : JSON.stringify(value).replace(/["[\]]/g, "");
  // V8's list of deopts changes nothing in a run.
  const names = Object.keys({ ...before, ...after }).filter((name) => name !== "v8Run") as (keyof Options)[];
  return names
    .map((name) => [name, describe(before[name]), describe(after[name])])
    .filter(([, old, current]) => old !== current)
    .map(([name, old, current]) => `${name}: ${old} → ${current}`);
}

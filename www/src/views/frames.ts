// Joins a point's table with what a deopt read through it.
import type { Deopt, Point, PointFrame, PointObject, PointValue, RebuiltValue } from "bailout";

export interface Section {
  title: string;
  rows: FrameRow[];
  /** A built-in's variables are not the program's, so they are shown only on request. */
  folded?: boolean;
  frame?: PointFrame;
  object?: PointObject;
}

export interface FrameRow {
  entry: PointValue;
  rebuilt?: RebuiltValue;
  /** Its turn in the deopt. A frame may point at a removed object, so the objects come first. */
  order: number;
}

export const COLUMNS = ["Variable", "Lives in", "Type", "Bits", "Rebuilt as", "Check"];

export function sectionsOf(point: Point, deopt: Deopt | undefined): Section[] {
  let order = 0;
  const join = (entries: PointValue[], rebuilt: RebuiltValue[] | undefined) =>
    entries.map((entry, index) => ({ entry, rebuilt: rebuilt?.[index], order: order++ }));
  const objects = point.objects.map((object, index) => ({
    title: `Object #${object.id}, \`${object.description}\`, ${deopt ? "allocated only now" : "allocated only if this fires"}`,
    rows: join(object.fields, deopt?.objects[index]?.fields),
    object,
  }));
  const frames = point.frames.map((frame, index) => {
    const caller = point.frames[index - 1];
    const role = caller
      ? `inlined into \`${caller.function}\``
      : deopt
        ? "rebuilt for the interpreter"
        : "as the table describes it";
    const rows = join(frame.values, deopt?.frames[index]?.values);
    return {
      title: `Frame of ${frame.builtin ? "the built-in " : ""}\`${frame.function}\`, ${role}`,
      rows,
      folded: frame.builtin && !rows.some(isWrong),
      frame,
    };
  });
  return [...frames, ...objects];
}

export function isWrong({ rebuilt }: FrameRow): boolean {
  return rebuilt?.check === "mismatch";
}

/** Why a row has no value, if it has none. */
export function absence({ entry, rebuilt }: FrameRow): string | undefined {
  if (rebuilt?.check === "mismatch") return undefined;
  if (entry.storage === "optimized-out") return "optimized out: never read again";
  if (entry.storage === "unassigned") return "not assigned yet";
}

export function checkText({ check, expected }: RebuiltValue): string {
  return { passed: "✓", unchecked: "unchecked", mismatch: `✗ should be ${expected}` }[check];
}

export function toMarkdown(headline: string, sections: Section[], fired: boolean): string {
  const width = fired ? COLUMNS.length : 3;
  const line = (cells: string[]) =>
    `| ${Array.from({ length: width }, (_, index) => cells[index] ?? "").join(" | ")} |`;
  const plain = (text: string) => text.replace(/[\\`*_<>[\]|&~$]/g, "\\$&").replaceAll("\n", " ");
  const cells = (row: FrameRow) => {
    const { entry, rebuilt } = row;
    const missing = absence(row);
    if (missing) return [entry.name, missing];
    return [
      entry.name,
      entry.location,
      entry.type,
      ...(rebuilt ? [rebuilt.bits, rebuilt.value, checkText(rebuilt)] : []),
    ];
  };
  const tables = sections.map(({ title, rows }) =>
    [
      title,
      "",
      line(COLUMNS),
      line(COLUMNS.map(() => "---")),
      ...rows.map((row) => line(cells(row).map(plain))),
    ].join("\n"),
  );
  return `${[`**${plain(headline)}**`, ...tables].join("\n\n")}\n`;
}

// Puts the two sides of a deopt on one grid of equal rows, so that arrows can be drawn without measuring anything.
import { absence, type FrameRow, isWrong, type Section } from "../frames.ts";

/** How many of a frame's values, and how many objects, are drawn until the reader asks for more. */
const FIRST_VALUES = 24;
const FIRST_OBJECTS = 8;
/** In a taller picture each register or slot stands beside its variable, or the arrows could not be followed. */
const MOST_ROWS_IN_GROUPS = 20;
const GENERAL_REGISTERS = ["eax", "ecx", "edx", "ebx", "esi", "edi"];
const FIXED_SLOTS = [
  { place: "[ebp+4]", note: "return address" },
  { place: "[ebp+0]", note: "caller's ebp" },
];

export interface ValueLine {
  kind: "value";
  y: number;
  section: Section;
  row: FrameRow;
}

/** A row of the interpreter's side. */
export type Line =
  | ValueLine
  | { kind: "title"; y: number; section: Section }
  | { kind: "absent"; y: number; why: string; rows: FrameRow[] }
  | { kind: "more"; y: number; of: Section | "objects"; count: number };

/** A row of the machine's side. */
export type Cell =
  | { kind: "title"; y: number; text: string }
  | { kind: "unread"; y: number; place: string; note: string }
  | { kind: "read"; y: number; place: string; readers: [ValueLine, ...ValueLine[]] };

export interface Layout {
  lines: Line[];
  values: ValueLine[];
  cells: Cell[];
  /** From a variable's row to the title of the new object that it gets. */
  links: { from: ValueLine; to: number }[];
  height: number;
}

/** How often the reader asked for more of a section, or for more objects. */
export type Unfolded = ReadonlyMap<Section | "objects", number>;

/** `wanted` is drawn even where its neighbours are folded away. */
export function layOut(sections: Section[], unfolded: Unfolded, wanted?: FrameRow): Layout {
  const lines = linesOf(sections, unfolded, (row) => row === wanted || isWrong(row));
  const values = lines.filter((line) => line.kind === "value");
  const cells = lines.length > MOST_ROWS_IN_GROUPS ? cellsBeside(values) : cellsInGroups(values);
  const titles = new Map(
    lines.flatMap((line) =>
      line.kind === "title" && line.section.object ? [[`object #${line.section.object.id}`, line.y]] : [],
    ),
  );
  const links = values.flatMap((from) => {
    const to = titles.get(from.row.entry.location);
    return to === undefined ? [] : [{ from, to }];
  });
  return { lines, values, cells, links, height: Math.max(lines.length, (cells.at(-1)?.y ?? 0) + 1) };
}

function linesOf(sections: Section[], unfolded: Unfolded, matters: (row: FrameRow) => boolean): Line[] {
  const lines: Line[] = [];
  const limit = (first: number, of: Section | "objects") => first * 4 ** (unfolded.get(of) ?? 0);
  const objects = sections.filter(({ object }) => object);
  const hidden = new Set(
    objects.slice(limit(FIRST_OBJECTS, "objects")).filter(({ rows }) => !rows.some(matters)),
  );
  for (const section of sections.filter((section) => !hidden.has(section))) {
    lines.push({ kind: "title", y: lines.length, section });
    const isFolded = section.folded && !unfolded.has(section) && !section.rows.some(matters);
    const present = section.rows.filter((row) => !absence(row));
    const most = isFolded ? 0 : limit(FIRST_VALUES, section);
    const shown = present.filter((row, index) => index < most || matters(row));
    for (const row of shown) lines.push({ kind: "value", y: lines.length, section, row });
    const count = present.length - shown.length;
    if (count > 0) lines.push({ kind: "more", y: lines.length, of: section, count });
    if (isFolded) continue;
    for (const [storage, why] of Object.entries(ABSENT)) {
      const rows = section.rows.filter((row) => row.entry.storage === storage && absence(row));
      if (rows.length > 0) lines.push({ kind: "absent", y: lines.length, why, rows });
    }
    if (section.rows.length === 0)
      lines.push({ kind: "absent", y: lines.length, why: "no values", rows: [] });
  }
  if (hidden.size > 0) lines.push({ kind: "more", y: lines.length, of: "objects", count: hidden.size });
  return lines;
}

const ABSENT = { "optimized-out": "never read again", unassigned: "not assigned yet" };

/** Each register or slot that the table names, on the row of the first variable that it fills. */
function cellsBeside(values: ValueLine[]) {
  const cells = new Map<string, Cell & { kind: "read" }>();
  for (const line of values) {
    const { storage, location: place } = line.row.entry;
    if (storage !== "register" && storage !== "stack") continue;
    const known = cells.get(place);
    if (known) known.readers.push(line);
    else cells.set(place, { kind: "read", y: line.y, place, readers: [line] });
  }
  return [...cells.values()];
}

function cellsInGroups(values: ValueLine[]): Cell[] {
  const read = cellsBeside(values);
  const inStorage = (storage: string) =>
    read.filter(({ readers }) => readers[0].row.entry.storage === storage);
  const [registers, slots] = [inStorage("register"), inStorage("stack")];
  const spare = GENERAL_REGISTERS.filter((name) => !registers.some(({ place }) => place === name));
  const unread = (cell: { place: string; note: string }) => ({ kind: "unread" as const, y: 0, ...cell });
  const others = unread({ place: registers.length > 0 ? "the others" : "eax … edi", note: "not needed" });
  const offset = ({ place }: { place: string }) => Number(place.slice("[ebp".length, -1));
  const groups = [
    { text: "Registers", read: registers, cells: [...registers, ...(spare.length > 0 ? [others] : [])] },
    {
      text: "Stack",
      read: slots,
      cells: [...slots, ...FIXED_SLOTS.map(unread)].sort((a, b) => offset(b) - offset(a)),
    },
  ];
  // Fewer arrows cross if the group whose variables come first does too.
  const middle = ({ read }: { read: Cell[] }) =>
    read.length > 0 ? read.reduce((sum, { y }) => sum + y, 0) / read.length : Number.MAX_SAFE_INTEGER;
  return groups
    .sort((a, b) => middle(a) - middle(b))
    .flatMap(({ text, cells }): Cell[] => [{ kind: "title", y: 0, text }, ...cells])
    .map((cell, y) => ({ ...cell, y }));
}

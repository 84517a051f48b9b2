// What the picture of a deopt says about each of its steps.
import type { Deopt, Point, PointFrame, RebuiltValue } from "bailout";
import { code, count } from "../../text.ts";
import type { FrameRow, Section } from "../frames.ts";

const MAX_VALUE_CHARACTERS = 48;

export function titleOf(
  { frame, object }: Section,
  point: Point,
  fired: boolean,
): [name: string, role: string] {
  if (!frame) return [`New object #${object?.id}`, object?.description ?? ""];
  if (frame.builtin) return [frame.function, "a built-in"];
  const resumes = fired ? "resumes" : "would resume";
  return [frame.function, `${frame === point.frames.at(-1) ? resumes : "waiting"}${onLine(frame)}`];
}

/** The words on a row's arrow: what the table says, and what the deoptimizer did about it. */
export function labelOf({ entry, rebuilt }: FrameRow, { object }: Section): [type: string, action?: string] {
  if (entry.storage === "constant") return ["constant"];
  if (entry.storage === "virtual") return ["object", entry.location.replace("object", "")];
  if (!rebuilt) return [entry.type];
  if (entry.type === "tagged") return [entry.type, ", copied"];
  if (entry.type === "bit") return [entry.type, ", as a boolean"];
  return [entry.type, object ? ", stored" : isSmi(rebuilt) ? ", tagged as a Smi" : ", boxed"];
}

export function opening(point: Point, deopt: Deopt | undefined): string {
  const cause =
    point.kind === "lazy"
      ? deopt
        ? "The optimized code was thrown away during a call, and that call has now ended."
        : "Suppose that the optimized code is thrown away during this call."
      : deopt
        ? `The guard ${deopt.forced ? "was made to fail" : "failed"}, so the optimized code stops here.`
        : "Suppose that this guard fails.";
  return `**${cause}** Its values are only bits in registers and on the stack. The deopt table says which variable each one is.`;
}

export function closing({ frames }: Point, deopt: Deopt | undefined): string {
  const [inner, outer] = [frames.at(-1), frames.at(-2)];
  if (!inner) return "";
  const start = `**The interpreter ${deopt ? "goes" : "would go"} on in ${code(inner.function)}${onLine(inner)}.**`;
  if (!outer)
    return `${start} Each arrow is one row of the deopt table, which tells it where a value is and how to read it.`;
  return `${start} That function was copied into ${code(outer.function)} (inlined), so one machine frame becomes ${count(frames.length, "interpreter frame")}.`;
}

export function narrate(row: FrameRow, section: Section): string {
  const { entry, rebuilt } = row;
  const name = section.object ? `${phraseFor(entry.name)} of the new object` : phraseFor(entry.name);
  const wrong =
    rebuilt?.check === "mismatch" ? ` **That is wrong: it should be ${shown(rebuilt.expected ?? "")}.**` : "";
  switch (entry.storage) {
    case "optimized-out":
      return `The table says that ${name} is never read again, so the optimized code did not keep it.${wrong}`;
    case "unassigned":
      return `The program has not given ${name} a value yet, so there is nothing to rebuild.${wrong}`;
    case "constant":
      return `The compiler knew the value of ${name}, so the table itself holds it: ${shown(rebuilt?.value ?? entry.location.replace("constant ", ""))}.${wrong}`;
    case "virtual":
      return `The optimized code never made ${entry.name.startsWith("(") ? name : `the object in ${name}`}, and kept only its parts. The interpreter needs a real one, so it gets the new ${entry.location}.${wrong}`;
    default:
      if (!rebuilt)
        return `The table says that ${name} is in ${code(entry.location)}, as ${READINGS[entry.type]}.`;
      return conversion(row, rebuilt, name, Boolean(section.object)) + wrong;
  }
}

const READINGS = {
  tagged: "a JavaScript value that the interpreter can use as it is",
  int32: "a signed 32-bit integer",
  uint32: "an unsigned 32-bit integer",
  float64: "a 64-bit floating-point number",
  bit: "a 0 or a 1",
};

function conversion({ entry }: FrameRow, rebuilt: RebuiltValue, name: string, isField: boolean): string {
  const [place, value, bits] = [code(entry.location), shown(rebuilt.value), Number(rebuilt.bits)];
  if (rebuilt.value.startsWith("threw "))
    return `The call threw ${shown(rebuilt.value.slice("threw ".length))}. The interpreter now looks for a \`catch\`.`;
  if (entry.type === "tagged") {
    const pointer = Number.isNaN(Number(rebuilt.value)) ? "a pointer" : "a pointer to a boxed number";
    const form = isSmi(rebuilt) ? "a small integer (a Smi), stored as twice its value" : pointer;
    return `${place} holds ${form}. The interpreter uses the same form, so the bits are copied, and ${name} is ${value}.`;
  }
  const other = entry.type === "uint32" ? bits | 0 : bits;
  const reading =
    ["int32", "uint32"].includes(entry.type) && bits >= 2 ** 31
      ? `The bits in ${place} could mean ${other}, but the table says that they are`
      : `The table says that the bits in ${place} are`;
  const storing = isSmi(rebuilt)
    ? " It fits in a small integer (a Smi)."
    : " A small integer (a Smi) cannot hold that, so it gets a box in memory.";
  return `${reading} ${READINGS[entry.type]}, so ${name} is ${value}.${isField || entry.type === "bit" ? "" : storing}`;
}

/** A row with its name in parentheses is no variable of the program's. */
function phraseFor(name: string): string {
  const [, role, rest] = /^\((context|parent|literal|old|temporary)(?: (.*))?\)$/s.exec(name) ?? [];
  if (role === "context") return "the record of the variables that closures share (the context)";
  if (role === "parent") return "the link to the context further out";
  return role && rest ? `the ${role} ${code(rest)}` : code(name);
}

function shown(value: string): string {
  return code(value.length > MAX_VALUE_CHARACTERS ? `${value.slice(0, MAX_VALUE_CHARACTERS)}…` : value);
}

function isSmi({ word }: RebuiltValue): boolean {
  return word % 2 === 0;
}

function onLine({ range }: PointFrame): string {
  return range ? ` on line ${range.line}` : "";
}

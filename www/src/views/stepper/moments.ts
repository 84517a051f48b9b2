// Lays a recorded deopt out as a row of moments: instructions, then values, then the interpreter.
import type { AsmLine, Deopt, Point, Step, Trace } from "bailout";
import { type FrameRow, type Section, sectionsOf } from "../frames.ts";

export const STAGES = {
  before: "Up to the deopt",
  value: "The frame is rebuilt",
  after: "The interpreter resumes",
};

export interface InstructionMoment {
  stage: "before" | "after";
  step: Step;
  previous?: Step;
}

export interface ValueMoment {
  stage: "value";
  section: Section;
  row: FrameRow;
}

export type Moment = InstructionMoment | ValueMoment;

export interface Story {
  moments: Moment[];
  sections: Section[];
  /** The moment just before the guard, or the call of a lazy point. A view's `step` counts from it. */
  origin: number;
  /** Whether that instruction is in the recording. A long call can start before it. */
  reachesPoint: boolean;
}

export function storyOf({ before, after }: Trace, point: Point, deopt: Deopt, asm: AsmLine[]): Story {
  const sections = sectionsOf(point, deopt);
  const values = sections.flatMap((section) =>
    section.rows.map((row): ValueMoment => ({ stage: "value", section, row })),
  );
  const instructions = (stage: "before" | "after", steps: Step[]) =>
    steps.map((step, index): Moment => ({ stage, step, previous: steps[index - 1] }));
  const moments = [
    ...instructions("before", before),
    ...values.sort((a, b) => a.row.order - b.row.order),
    ...instructions("after", after),
  ];
  // A guard can have several jumps to its exit, and the exit is the last step.
  const pcs = asm.filter((line) => line.point === point.id).map(({ pc }) => pc);
  const atPoint = before
    .slice(0, -1)
    .findLastIndex(
      ({ compilation, position }) => compilation === deopt.compilation && pcs.includes(position),
    );
  return {
    moments,
    sections,
    origin: atPoint >= 0 ? atPoint : Math.max(0, before.length - 1),
    reachesPoint: atPoint >= 0,
  };
}

/** The nearest moment in a direction at which another bytecode starts. The rebuilding counts as one. */
export function nextBytecode({ moments }: Story, from: number, direction: 1 | -1): number {
  const group = (index: number) => {
    const moment = moments[index];
    if (!moment || moment.stage === "value") return moment?.stage;
    // The x86 of one bytecode shares that bytecode's source range.
    return moment.step.compilation === null ? index : JSON.stringify(moment.step.range);
  };
  let index = from + direction;
  while (moments[index] && group(index) === group(index - 1)) index += direction;
  return index;
}

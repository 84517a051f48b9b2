// Whether a run solves an exercise.
import type { Options, Report } from "bailout";
import { type Exercise, FINDING_TOPICS } from "./format.ts";

export interface Attempt {
  report: Report;
  sources: string[];
  options: Options;
}

export interface Goal {
  text: string;
  /** What stands in the way. A goal without it is met. */
  obstacle?: string;
}

/** With these, a program can meet a goal by keeping the optimizer out. */
const SETTINGS = ["tier", "disable", "bugs", "deoptEvery", "force", "profile"] as const;

/** `original` is the run of the exercise as it was handed out. */
export function goalsOf(exercise: Exercise, attempt: Attempt, original: Attempt): Goal[] {
  const { output = "same", optimized = [], deopt, without = [], cheaper, keep = [] } = exercise;
  const { report } = attempt;
  return [
    ...(output === "same" ? [sameOutput(report, original.report)] : []),
    ...optimized.map((name) => endsOptimized(report, name)),
    ...(deopt ? [deopt === "none" ? noDeopt(report) : deoptWith(report, deopt)] : []),
    ...without.map((kind) => ({
      text: `There must be no finding about ${FINDING_TOPICS[kind]}.`,
      obstacle: report.findings
        .filter((finding) => finding.kind === kind)
        .map(({ line }) => `There is one on line ${line}.`)[0],
    })),
    ...(cheaper ? [costsLess(report, original.report, cheaper)] : []),
    ...rules(attempt, original, keep).filter(({ obstacle }) => obstacle),
  ];
}

/** These go without saying, so they are listed only when they are broken. */
function rules({ report, sources, options }: Attempt, original: Attempt, keep: string[]): Goal[] {
  const changed = SETTINGS.find(
    (key) => JSON.stringify(options[key]) !== JSON.stringify(original.options[key]),
  );
  const code = squeezed(sources.join("\n"));
  const lost = keep.find((part) => !code.includes(squeezed(part)));
  return [
    {
      text: "The program must run to its end.",
      obstacle: report.status === "ok" ? undefined : "Output says what went wrong.",
    },
    {
      text: "The Optimizer menu must stay as it was.",
      obstacle: changed && `Its \`${changed}\` has changed.`,
    },
    {
      text: "The given code must stay.",
      obstacle: lost && `Put back \`${lost.trim().replace(/\s+/g, " ")}\`.`,
    },
  ];
}

/** Code that was only formatted anew is the same, and code that was commented out is gone. */
function squeezed(code: string): string {
  return code.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)|\s/g, "");
}

function sameOutput(report: Report, original: Report): Goal {
  const [actual, expected] = [report.output.split("\n"), original.output.split("\n")];
  const longer = actual.length > expected.length ? actual : expected;
  const index = longer.findIndex((_, line) => actual[line] !== expected[line]);
  const quote = (line?: string) => (line ? `\`${line.slice(0, 60)}\`` : "nothing");
  return {
    text: "The output must stay the same.",
    obstacle:
      index < 0
        ? undefined
        : `Its line ${index + 1} has ${quote(actual[index])} instead of ${quote(expected[index])}.`,
  };
}

function endsOptimized({ functions }: Report, name: string): Goal {
  const entry = functions.find((candidate) => candidate.name === name);
  const obstacles = {
    optimized: undefined,
    deoptimized: "It lost its machine code.",
    interpreted: entry?.inlinedInto.length ? undefined : "It ran only in the interpreter.",
    "never-called": "It was never called.",
  };
  return {
    text: `\`${name}\` must be optimized when the run ends.`,
    obstacle: entry ? obstacles[entry.status] : "There is no such function.",
  };
}

function noDeopt({ deopts, compilations }: Report): Goal {
  const deopt = deopts.find(({ warmUp }) => !warmUp);
  const lost = compilations.find(({ invalidation }) => invalidation);
  return {
    text: "Nothing may deoptimize.",
    obstacle: deopt
      ? `Line ${deopt.line} does, with \`${deopt.reason}\`.`
      : lost && `\`${lost.function}\` is thrown away, because ${lost.invalidation?.text}.`,
  };
}

function deoptWith({ deopts }: Report, reason: string): Goal {
  const reasons = deopts.filter(({ forced }) => !forced).map((deopt) => deopt.reason);
  const instead = reasons[0] ? `The reason is \`${reasons[0]}\` so far.` : "Nothing deoptimizes so far.";
  return {
    text: `There must be a deopt with the reason \`${reason}\`.`,
    obstacle: reasons.includes(reason) ? undefined : instead,
  };
}

function costsLess(report: Report, original: Report, factor: number): Goal {
  const share = (report.profile?.cost ?? Number.NaN) / (original.profile?.cost ?? Number.NaN);
  const now = Number.isFinite(share) ? `It costs ${Math.ceil(100 * share)}%.` : "This run has no cost.";
  return {
    text: `The run must cost at most ${Math.round(100 / factor)}% of what it did.`,
    obstacle: share * factor <= 1 ? undefined : now,
  };
}

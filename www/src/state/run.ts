import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Listing, Options, Report, RunEvent } from "bailout";
import { Engine, messageOf } from "../engine/client.ts";
import { type Files, pack } from "./files.ts";
import { appendOutput, clearOutput } from "./output.ts";
import { files, options, origin } from "./program.ts";
import { view } from "./view.ts";

const TYPING_PAUSE_MILLISECONDS = 250;
/** A run that ends sooner replaces the last one's results without a blank in between. */
const STALE_MILLISECONDS = 300;
const LONG_CHARACTERS = 40_000;

export type Phase =
  | { kind: "running" }
  | { kind: "checking"; fraction: number }
  | { kind: "done" }
  | { kind: "stopped" }
  | { kind: "crashed"; message: string };

interface Result {
  report: Report;
  /** What was run, which the editor may have left behind. */
  files: Files;
  options: Options;
  /** The run was stopped, and this is the last report that it sent. */
  interim?: boolean;
  /** It is from a repeated run, whose output is not shown and differs from the one that is. */
  printedOtherwise?: boolean;
}

/** A run whose program came to its end. */
interface Finished {
  files: Files;
  options: Options;
  printed: string;
  checkSkipped?: boolean;
}

const typing = signal(false);
export const phase = signal<Phase>({ kind: "running" });
export const result = signal<Result | undefined>(undefined);
export const report = computed(() => result.value?.report);
export const busy = computed(() => phase.value.kind === "running" || phase.value.kind === "checking");
/** Whether what is shown is about to be replaced. */
export const pending = computed(() => busy.value || typing.value);
/** Whether the report holds what the current tab shows. */
export const hasListings = computed(() => covers(result.value?.options));

const hasLongSource = computed(
  () => files.value.reduce((sum, { text }) => sum + text.length, 0) > LONG_CHARACTERS,
);
/** The IR is large, as is a long program's bytecode, so a run lists those only for a view that shows them. */
const listings = computed((): Listing[] => {
  const { tab = "table", form, ranges, step } = view.value;
  const always: Listing[] = ["asm", "shapes", "memory", "cpuprofile"];
  if (!hasLongSource.value || tab === "bytecode" || step !== undefined) always.push("bytecode");
  if (ranges) always.push("live-ranges");
  if (tab === "ir" && form === "cps") return [...always, "ir", "cps"];
  return ["ir", "graph", "compare"].includes(tab) ? [...always, "ir"] : always;
});
/** The index of the deopt that is being stepped through. */
export const stepping = computed(() => {
  const { step, deopt = -1 } = view.value;
  return step !== undefined && deopt >= 0 ? deopt : undefined;
});
const engine = new Engine();
let requested: Options = {};
let finished: Finished | undefined;
/** The latest news of the run in progress, in case it is stopped. */
let interim: Result | undefined;
/** Whether Output still shows an earlier run. */
let outputIsOld = false;
let typingTimer: number | undefined;
let staleTimer: number | undefined;

export function runOnChange() {
  let last: { origin?: object; options?: object } = {};
  effect(() => {
    const now = { files: files.value, origin: origin.value, options: options.value };
    const onlyTyped = now.origin === last.origin && now.options === last.options;
    last = now;
    clearTimeout(typingTimer);
    typing.value = onlyTyped;
    if (!onlyTyped) return untracked(run);
    // Drawing a report that is already out of date would hold up the next key.
    engine.stop();
    typingTimer = window.setTimeout(run, TYPING_PAUSE_MILLISECONDS);
  });
  effect(() => {
    const traced = stepping.value === requested.step && view.value.reach === requested.stepReach;
    if (!covers(requested) || (stepping.value !== undefined && !traced)) untracked(listMore);
  });
}

function covers(options: Options | undefined): boolean {
  return listings.value.every((listing) => options?.listings?.includes(listing));
}

export function run() {
  finished = undefined;
  outputIsOld = true;
  start();
}

/** Runs again for a view that needs more of the report. What the user has stopped stays stopped. */
function listMore() {
  if (finished?.files === files.value && finished.options === options.value) start(finished);
  else if (phase.value.kind !== "stopped") run();
}

/** A run that repeats a finished one leaves its output, which may hold timings, and its tables until it has new ones. */
async function start(repeated?: Finished) {
  clearTimers();
  interim = undefined;
  const source = { files: files.value, options: options.value };
  const program = pack(files.value, options.value);
  requested = {
    ...program.options,
    ...(repeated?.checkSkipped && { check: false }),
    files: program.files,
    listings: listings.value,
    step: stepping.value,
    stepReach: view.value.reach,
  };
  const request = { files: files.value, options: requested };

  const settle = (report: Report | undefined, next: Phase) =>
    batch(() => {
      clearTimeout(staleTimer);
      dropOldOutput();
      if (report) finished ??= { ...source, printed: report.output };
      result.value = report && { ...request, report, printedOtherwise: report.output !== finished?.printed };
      phase.value = next;
    });
  const onEvent = (event: RunEvent) => {
    if (event.kind === "before-check") return settle(event.report, { kind: "checking", fraction: 0 });
    if (event.kind === "interim") interim = { ...request, report: event.report, interim: true };
    if (event.kind === "check-progress") phase.value = { kind: "checking", fraction: event.fraction };
    if (event.kind === "output" && !repeated) {
      dropOldOutput();
      appendOutput(event.text, event.error);
    }
  };

  phase.value = { kind: "running" };
  if (!repeated)
    staleTimer = window.setTimeout(() => settle(undefined, { kind: "running" }), STALE_MILLISECONDS);
  try {
    settle(await engine.run(program.source, request.options, onEvent), { kind: "done" });
  } catch (error) {
    settle(undefined, { kind: "crashed", message: messageOf(error) });
  }
}

/** Stopping during the check keeps the run's results, unchecked. */
export function stop() {
  engine.stop();
  batch(() => {
    // An edit that has not run yet counts as stopped too.
    if (typing.value) outputIsOld = true;
    if (typing.value || !finished) result.value = typing.value ? undefined : interim;
    finished = finished && phase.value.kind === "checking" ? { ...finished, checkSkipped: true } : undefined;
    dropOldOutput();
    clearTimers();
    phase.value = { kind: "stopped" };
  });
}

function dropOldOutput() {
  if (outputIsOld) clearOutput();
  outputIsOld = false;
}

function clearTimers() {
  clearTimeout(typingTimer);
  clearTimeout(staleTimer);
  typing.value = false;
}

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Listing, Options, Report, RunEvent } from "bailout";
import { Engine, messageOf } from "../engine/client.ts";
import { appendOutput, clearOutput } from "./output.ts";
import { options, origin, source } from "./program.ts";
import { view } from "./view.ts";

const TYPING_PAUSE_MILLISECONDS = 250;
/** A run that ends sooner replaces the last one's results without a blank in between. */
const STALE_MILLISECONDS = 300;

export type Phase =
  | { kind: "running" }
  | { kind: "checking"; fraction: number }
  | { kind: "done" }
  | { kind: "stopped" }
  | { kind: "crashed"; message: string };

export interface Result {
  report: Report;
  /** What was run, which the editor may have left behind. */
  source: string;
  options: Options;
}

const typing = signal(false);
export const phase = signal<Phase>({ kind: "running" });
export const result = signal<Result | undefined>(undefined);
export const report = computed(() => result.value?.report);
export const busy = computed(() => phase.value.kind === "running" || phase.value.kind === "checking");
/** Whether what is shown is about to be replaced. */
export const pending = computed(() => busy.value || typing.value);
export const hasIr = computed(() => result.value?.options.listings?.includes("ir") ?? false);

const needsIr = computed(() => ["ir", "graph", "compare"].includes(view.value.tab ?? ""));
/** The index of the deopt that is being stepped through. */
export const stepping = computed(() => {
  const { step, deopt = -1 } = view.value;
  return step !== undefined && deopt >= 0 ? deopt : undefined;
});
const engine = new Engine();
let requested: Options = {};
let typingTimer: number | undefined;
let staleTimer: number | undefined;

export function runOnChange() {
  let last: { origin?: object; options?: object } = {};
  effect(() => {
    const now = { source: source.value, origin: origin.value, options: options.value };
    const onlyTyped = now.origin === last.origin && now.options === last.options;
    last = now;
    clearTimeout(typingTimer);
    typing.value = onlyTyped;
    if (onlyTyped) typingTimer = window.setTimeout(run, TYPING_PAUSE_MILLISECONDS);
    else untracked(run);
  });
  effect(() => {
    const lacksIr = needsIr.value && !requested.listings?.includes("ir");
    const lacksTrace = stepping.value !== undefined && stepping.value !== requested.step;
    if (lacksIr || lacksTrace) untracked(run);
  });
}

export async function run() {
  clearTimers();
  const listings: Listing[] = [
    "bytecode",
    "asm",
    "shapes",
    ...(needsIr.value ? (["ir", "cps"] as const) : []),
  ];
  requested = { ...options.value, listings, step: stepping.value };
  const request = { source: source.value, options: requested };

  let outputIsOld = true;
  const dropOldOutput = () => {
    if (outputIsOld) clearOutput();
    outputIsOld = false;
  };
  const settle = (report: Report | undefined, next: Phase) =>
    batch(() => {
      clearTimeout(staleTimer);
      dropOldOutput();
      result.value = report && { ...request, report };
      phase.value = next;
    });
  const onEvent = (event: RunEvent) => {
    if (event.kind === "before-check") return settle(event.report, { kind: "checking", fraction: 0 });
    if (event.kind === "check-progress") phase.value = { kind: "checking", fraction: event.fraction };
    else {
      dropOldOutput();
      appendOutput(event.text, event.error);
    }
  };

  phase.value = { kind: "running" };
  staleTimer = window.setTimeout(() => settle(undefined, { kind: "running" }), STALE_MILLISECONDS);
  try {
    settle(await engine.call("run", [request.source, request.options], onEvent), { kind: "done" });
  } catch (error) {
    settle(undefined, { kind: "crashed", message: messageOf(error) });
  }
}

/** Stopping during the check keeps the run's results, unchecked. */
export function stop() {
  engine.stop();
  clearTimers();
  batch(() => {
    if (phase.value.kind === "running") result.value = undefined;
    phase.value = { kind: "stopped" };
  });
}

function clearTimers() {
  clearTimeout(typingTimer);
  clearTimeout(staleTimer);
  typing.value = false;
}

// V8's own list of deopts, which the user brings and the engine compares with its own.
import { batch, computed } from "@preact/signals";
import type { Deopt, Point, Side } from "bailout";
import { ask, messageOf } from "../engine/client.ts";
import { megabytes } from "../text.ts";
import { keepAsDraft, setOptions, warning } from "./program.ts";
import { report } from "./run.ts";
import { show } from "./view.ts";

export const SIDES: Record<Side, string> = {
  both: "V8 too",
  "only-v8": "only V8",
  "only-bailout": "only here",
};
const MAX_LOG_BYTES = 64 * 2 ** 20;

export function isLog({ name }: { name: string }): boolean {
  return name.endsWith(".log");
}

/** Returns whether it could be read. */
export async function takeLog(log: File | string): Promise<boolean> {
  try {
    if ((typeof log === "string" ? log.length : log.size) > MAX_LOG_BYTES)
      throw new Error(`it is past the limit of ${megabytes(MAX_LOG_BYTES)}`);
    const v8Run = await ask("readV8Log", typeof log === "string" ? log : await log.text());
    batch(() => {
      warning.value = "";
      setOptions({ v8Run });
      show({ tab: "v8" });
      keepAsDraft();
    });
    return true;
  } catch (error) {
    warning.value = `Cannot read ${typeof log === "string" ? "that text" : log.name}: ${messageOf(error)}.`;
    return false;
  }
}

const marks = computed(() => {
  const { deopts = [], compilations = [], comparison } = report.value ?? {};
  const marks = new Map<Deopt | Point | undefined, string>();
  for (const line of comparison?.lines ?? []) {
    for (const deopt of line.deopts.flatMap((index) => deopts[index] ?? [])) {
      marks
        .set(deopt, SIDES[line.side])
        .set(compilations[deopt.compilation]?.points[deopt.point], SIDES[line.side]);
    }
  }
  return marks;
});

/** Whether V8 had this deopt too, if its list is there. */
export function markOf(fired: Deopt | Point | undefined): string | undefined {
  return fired && marks.value.get(fired);
}

// Compares whether a function is still optimized after each call, with V8's optimizer at work.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const V8_MILLISECONDS = 2000;

setFlagsFromString("--allow-natives-syntax");
// The programs warm up with three calls, which would otherwise leave no feedback.
setFlagsFromString("--no-lazy-feedback-allocation");

/** Other options change when Bailout has code, on purpose. */
export function keepsTiers({ deoptEvery, disable, tier, bugs }) {
  return !deoptEvery && !disable && !tier && !bugs;
}

/**
 * The prelude's `attempt` prints a verdict to the error output after each call. A call counts if the
 * engines agreed before the call, and either has code before or after it.
 */
export function compareTiers(source, report) {
  const [theirs, ours] = [
    verdictsOnV8(source),
    report.errorOutput.split("\n").map((line) => line === "true"),
  ];
  const counts = { calls: 0, sameCalls: 0 };
  for (const [index, verdict] of theirs.entries()) {
    const [before, oursBefore] = [theirs[index - 1] ?? false, ours[index - 1] ?? false];
    if (before !== oursBefore || !(before || verdict || ours[index])) continue;
    counts.calls++;
    if (verdict === ours[index]) counts.sameCalls++;
  }
  const programs = Number(counts.calls > 0);
  return { ...counts, programs, samePrograms: counts.sameCalls === counts.calls ? programs : 0 };
}

function verdictsOnV8(source) {
  const verdicts = [];
  const console = { log() {}, error: (verdict) => verdicts.push(verdict) };
  try {
    runInNewContext(source, { console }, { timeout: V8_MILLISECONDS, microtaskMode: "afterEvaluate" });
    return verdicts;
  } catch {
    return [];
  }
}

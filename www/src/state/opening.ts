// What the page opens on, where no link, lesson or click says.
import type { Deopt, Report } from "bailout";

/** A program of at most this many lines can be taken in at a glance. */
const SHORT_LINES = 40;
/** From here on, a run takes long enough for its cost to be the question. */
const LONG_TICKS = 20_000;
/** A short program that deoptimizes is about that deopt, unless a finding has this share of its cost. */
const TELLING_SHARE = 0.2;
/** Or unless it has any finding and costs this much, which is a benchmark's work. */
const BENCHMARK_COST = 100_000_000;

export function isShort(texts: string[]): boolean {
  return (
    texts
      .join("\n")
      .trimEnd()
      .split("\n", SHORT_LINES + 1).length <= SHORT_LINES
  );
}

export function isLong({ statistics, findings }: Report): boolean {
  return statistics.ticks >= LONG_TICKS || findings.length > 0;
}

export function opensOnFindings(report: Report, short: boolean): boolean {
  const { profile, findings, deopts, verdict } = report;
  if (!profile || verdict.kind === "mismatch") return false;
  const isBenchmark = findings.length > 0 && profile.cost >= BENCHMARK_COST;
  const isExperiment = short && !isBenchmark && deopts.some(({ warmUp }) => !warmUp);
  return isExperiment ? (findings[0]?.cost ?? 0) >= TELLING_SHARE * profile.cost : isLong(report);
}

/** The deopts, with the one that the checker found wrong first and those of warming up last. */
export function byInterest({ deopts, verdict, compilations }: Report): Deopt[] {
  const wrong = verdict.kind === "mismatch" && verdict.row ? deopts[verdict.row.deopt] : undefined;
  const rank = (deopt: Deopt) => {
    if (deopt === wrong) return 0;
    // Code for a loop is mostly that of the test's driver, into which the function under test was inlined.
    const isDriver = deopt.warmUp && compilations[deopt.compilation]?.osrEntry;
    return 1 + Number(deopt.warmUp) + Number(Boolean(isDriver));
  };
  return deopts.toSorted((a, b) => rank(a) - rank(b));
}

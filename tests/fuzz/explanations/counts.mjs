// Do the counts and the statuses agree with the lists?
import { isSameSite } from "./failures.mjs";

const isCut = ({ notices }) => notices.some((notice) => /^The (list of deopts|timeline) is cut/.test(notice));

/** The ids of the compilations that the timeline shows as thrown away. */
function discarded({ timeline, deopts }) {
  const isGuard = (deopt) => deopt?.kind === "eager" && !deopt.forced && !deopt.keepsCode;
  const ends = timeline.filter(({ kind, deopt }) => kind === "invalidated" || isGuard(deopts[deopt]));
  return ends.map(({ compilation }) => compilation);
}

export function checkCounts(report, deopt, expect) {
  const { tally, explanation } = deopt;
  const stated = (pattern, count) => {
    const [, number] = explanation.match(pattern) ?? [];
    expect(number === undefined || Number(number) === count, `the words count ${number}, not ${count}`);
  };
  stated(/guard failed (\d+) times/, tally.sameGuard);
  stated(/(\d+) guards failed in/, tally.failedGuards);
  stated(/(\d+) compilations of/, tally.discarded);
  stated(/(\d+) (?:other )?calls were waiting/, tally.lazy);
  const pointOf = ({ compilation, point }) => report.compilations[compilation].points[point];
  if (explanation.includes("It happened once")) {
    const alike = deopt.kind === "lazy" ? tally.lazy : tally.sameGuard + tally.lazy;
    expect(alike === 1 && pointOf(deopt).fired === 1, "it did not happen once");
  }
  if (isCut(report)) return;

  const isOwn = (compilation) =>
    report.compilations[compilation].functionId === report.compilations[deopt.compilation].functionId;
  const failures = report.deopts.filter(({ kind, forced }) => kind === "eager" && !forced);
  const isSameGuard = (other) =>
    other.reason === deopt.reason && isSameSite(pointOf(other).site, pointOf(deopt).site);
  const listed = {
    sameGuard: failures.filter(isSameGuard).length,
    failedGuards: failures.filter(({ compilation }) => isOwn(compilation)).length,
    lazy: report.deopts.filter(
      ({ kind, compilation }) => kind === "lazy" && compilation === deopt.compilation,
    ).length,
    discarded: discarded(report).filter(isOwn).length,
  };
  for (const [name, count] of Object.entries(listed)) {
    expect(tally[name] === count, `${name} is ${tally[name]}, but the lists have ${count}`);
  }
  const firings = report.deopts.filter((other) => pointOf(other) === pointOf(deopt));
  expect(pointOf(deopt).fired === firings.length, "the point's count is not that of its deopts");
}

export function checkStatuses(report, expect) {
  const gone = discarded(report);
  for (const { id, name, status, why, inlinedInto } of report.functions) {
    const own = report.compilations.filter(({ functionId }) => functionId === id);
    const hasCode = own.some((compilation) => !gone.includes(compilation.id));
    const allowed =
      own.length === 0 ? ["interpreted", "never-called"] : [hasCode ? "optimized" : "deoptimized"];
    expect(isCut(report) || allowed.includes(status), `${name} is ${status}, and should be ${allowed}`);

    const holdsIt = ({ inlined, points }) =>
      inlined.some(({ functionId }) => functionId === id) ||
      points.some(({ frames }) => frames.slice(1).some(({ functionId }) => functionId === id));
    const callers = report.compilations.filter(holdsIt).map((compilation) => compilation.id);
    expect(inlinedInto.join() === callers.join(), `${name} is inlined into ${callers}, not ${inlinedInto}`);
    expect(callers.length === 0 || status !== "never-called", `${name} is inlined, but never called`);
    expect(why.includes("inlined") === callers.length > 0, `${name} is told "${why}"`);

    const bar = why.match(/that takes (\d+) calls or (\d+) .* saw (\d+) calls? and (\d+)/)?.map(Number);
    expect(!bar || (bar[3] < bar[1] && bar[4] < bar[2]), `${name} is told "${why}"`);
  }
}

// The view's ids, resolved against the report. Where the view names nothing, the most telling thing is shown.
import { computed } from "@preact/signals";
import type { Compilation, Deopt, Finding, Invalidation, Point, Report } from "bailout";
import { inScript, isAt, type Place, pinned } from "./linking.ts";
import { byInterest, isLong, isShort, opensOnFindings } from "./opening.ts";
import { before } from "./program.ts";
import { report, result } from "./run.ts";
import { type TABS, type View, view } from "./view.ts";

export interface Selection {
  /** The finding that is open, or that the other views follow. */
  finding?: Finding;
  compilation?: Compilation;
  point?: Point;
  deopt?: Deopt;
  /** In place of a point, for code that was thrown away without a deopt. */
  invalidation?: Invalidation;
}

/** How much of the report the source shows. */
export interface Marking {
  selection: Selection;
  allPoints: boolean;
  heat: boolean;
}

const short = computed(() => isShort(result.value?.files.map(({ text }) => text) ?? []));

let wasAboutCost = false;
/** While a run has no report yet, it counts as the last one did, so that the tab does not flicker. */
const isAboutCost = computed(() => {
  const ran = result.value;
  if (ran)
    wasAboutCost = opensOnFindings(ran.report, short.value) || Boolean(ran.interim && ran.report.profile);
  return wasAboutCost;
});

export const currentTab = computed((): keyof typeof TABS => {
  const { tab, compilation, point, deopt, step } = view.value;
  const namesPoint = [compilation, point, deopt, step].some((id) => id !== undefined);
  return tab ?? (!namesPoint && (before.value || isAboutCost.value) ? "findings" : "table");
});

const finding = computed(() => {
  const { findings = [] } = report.value ?? {};
  const { finding: identity, compilation } = view.value;
  const isFollowed = compilation === undefined && (identity !== undefined || isAboutCost.value);
  if (identity === "" || !(currentTab.value === "findings" || isFollowed)) return undefined;
  return findings.find((finding) => finding.identity === identity) ?? findings[0];
});

export const selection = computed(
  (): Selection =>
    report.value ? { finding: finding.value, ...resolve(report.value, view.value, finding.value) } : {},
);

export const marksAll = computed(() => view.value.allPoints ?? (short.value && !isAboutCost.value));

export const marking = computed((): Marking => {
  const onFindings = currentTab.value === "findings";
  const { point, ...rest } = selection.value;
  // A point that only stands in for want of a better one does not matter.
  const matters =
    marksAll.value || currentTab.value === "table" || view.value.point !== undefined || rest.deopt;
  return {
    selection: onFindings ? { finding: finding.value } : { ...rest, point: matters ? point : undefined },
    allPoints: marksAll.value,
    heat: onFindings || Boolean(report.value && isLong(report.value)),
  };
});

export const selectedFunction = computed(() => {
  const functions = report.value?.functions ?? [];
  const { compilation, point, finding } = selection.value;
  const innermost = point?.frames.findLast(({ builtin }) => !builtin);
  const ids = [view.value.function, finding?.functionId, innermost?.functionId, compilation?.functionId];
  const named = ids.map((id) => functions.find((candidate) => candidate.id === id)).find(Boolean);
  return (
    named ?? functions.find(({ topLevel, status }) => !topLevel && status !== "never-called") ?? functions[0]
  );
});

/** The place that listings scroll to and mark. */
export const focusedPlace = computed((): Place | undefined => {
  const { finding, point, invalidation } = selection.value;
  const candidates = currentTab.value === "findings" ? [finding] : [finding, point, invalidation?.range];
  return pinned.value ?? candidates.find(inScript);
});

function resolve(report: Report, view: View, finding: Finding | undefined): Selection {
  const { compilations, deopts } = report;
  const led = deopts[finding?.deopt ?? -1];
  const telling = led ? [led, ...byInterest(report)] : byInterest(report);
  const compilation =
    compilations[view.compilation ?? -1] ??
    compilations[led?.compilation ?? finding?.compilation ?? -1] ??
    compilations[telling[0]?.compilation ?? -1] ??
    compilations.find(({ invalidation }) => invalidation) ??
    compilations.find(({ points }) => points.some(inScript)) ??
    compilations[0];
  if (!compilation) return {};

  const own = telling.filter((deopt) => deopt.compilation === compilation.id);
  const { points, invalidation } = compilation;
  const wanted =
    points[view.point ?? -1] ??
    (led ? undefined : points.find((point) => isAt(point, finding))) ??
    points[own[0]?.point ?? -1];
  if (!wanted && invalidation) return { compilation, invalidation };
  const point = wanted ?? points.find(({ kind }) => kind === "eager") ?? points[0];
  const firings = own.filter((deopt) => deopt.point === point?.id);
  return {
    compilation,
    point,
    deopt: firings.find((deopt) => deopt === deopts[view.deopt ?? -1]) ?? firings[0],
  };
}

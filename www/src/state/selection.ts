// The view's ids, resolved against the report. Where the view names nothing, the most telling thing is shown.
import { computed } from "@preact/signals";
import type { Compilation, Deopt, Point, Report } from "bailout";
import { inScript, type Place, pinned } from "./linking.ts";
import { report } from "./run.ts";
import { type View, view } from "./view.ts";

export interface Selection {
  compilation?: Compilation;
  point?: Point;
  deopt?: Deopt;
}

export const selection = computed(() => (report.value ? resolve(report.value, view.value) : {}));

export const selectedFunction = computed(() => {
  const functions = report.value?.functions ?? [];
  const { compilation, point } = selection.value;
  const innermost = point?.frames.findLast(({ builtin }) => !builtin);
  const ids = [view.value.function, innermost?.functionId, compilation?.functionId];
  const named = ids.map((id) => functions.find((candidate) => candidate.id === id)).find(Boolean);
  return (
    named ?? functions.find(({ topLevel, status }) => !topLevel && status !== "never-called") ?? functions[0]
  );
});

/** The place that listings scroll to and mark. */
export const focusedPlace = computed<Place | undefined>(() => {
  const { point } = selection.value;
  return pinned.value ?? (inScript(point) ? point : undefined);
});

function resolve(report: Report, view: View): Selection {
  const { compilations, deopts, verdict } = report;
  const wrong = verdict.kind === "mismatch" && verdict.row ? deopts[verdict.row.deopt] : undefined;
  const telling = wrong ? [wrong, ...deopts] : deopts;
  const compilation =
    compilations[view.compilation ?? -1] ??
    compilations[telling[0]?.compilation ?? -1] ??
    compilations.find(({ points }) => points.some(inScript)) ??
    compilations[0];
  if (!compilation) return {};

  const own = telling.filter((deopt) => deopt.compilation === compilation.id);
  const { points } = compilation;
  const point =
    points[view.point ?? -1] ??
    points[own[0]?.point ?? -1] ??
    points.find(({ kind }) => kind === "eager") ??
    points[0];
  const firings = own.filter((deopt) => deopt.point === point?.id);
  return {
    compilation,
    point,
    deopt: firings.find((deopt) => deopt === deopts[view.deopt ?? -1]) ?? firings[0],
  };
}

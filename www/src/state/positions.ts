// The ids in a report change between releases, so links and drafts also say where in the source they point.
import type { Compilation, ForcedGuard, GuardPosition, Point, Report, SourceRange } from "bailout";
import type { Place } from "./linking.ts";
import { fieldsOf } from "./storage.ts";
import type { View } from "./view.ts";

/** A link's `view.at`. Each field stands for the view's field of the same name. */
export interface ViewPositions {
  compilation?: CompilationPosition;
  point?: GuardPosition;
  /** How often that point had fired before. */
  deopt?: number;
  function?: SourceRange;
  pass?: { name: string; occurrence: number };
  against?: CompilationPosition;
}

interface CompilationPosition {
  function: string;
  occurrence: number;
}

export interface Guard {
  compilation: Compilation;
  point: Point;
}

const AGAINST_COMPILATION = "compilation:";

export function guardWithIds(report: Report, ids: Pick<View, "compilation" | "point">): Guard | undefined {
  const compilation = report.compilations[ids.compilation ?? -1];
  const point = compilation?.points[ids.point ?? -1];
  return compilation && point && { compilation, point };
}

export function withPosition(report: Report | undefined, forced: ForcedGuard): ForcedGuard {
  const guard = report && guardWithIds(report, forced);
  return guard ? { ...forced, at: positionOf(report, guard) } : forced;
}

/** Where a release compiles the guard less often than the one that saved it, the last will do. */
export function guardAt(report: Report, position: GuardPosition): Guard | undefined {
  return nth(twinsAt(report, position), position.occurrence);
}

export function positionsOf(report: Report, view: View): ViewPositions {
  const guard = guardWithIds(report, view);
  const passes = report.compilations[view.compilation ?? -1]?.passes ?? [];
  const pass = passes[view.pass ?? -1];
  const firing = guard ? firingsOf(report, guard).indexOf(view.deopt ?? -1) : -1;
  return {
    compilation: compilationPosition(report, view.compilation),
    point: guard && positionOf(report, guard),
    deopt: firing < 0 ? undefined : firing,
    function: report.functions.find(({ id }) => id === view.function)?.range,
    pass: pass && {
      name: pass.pass,
      occurrence: passes.filter((twin) => twin.pass === pass.pass).indexOf(pass),
    },
    against: compilationPosition(report, Number(view.against?.split(AGAINST_COMPILATION)[1])),
  };
}

/** The ids that the positions have in this report. The positions are a link's, so any may be of the wrong type. */
export function viewAt(report: Report, at: ViewPositions): View {
  const guard = at.point && guardAt(report, at.point);
  const compilation = guard?.compilation ?? compilationAt(report, at.compilation);
  const passes = compilation?.passes.flatMap(({ pass }, index) => (pass === at.pass?.name ? [index] : []));
  const against = compilationAt(report, at.against);
  const deopt = guard && nth(firingsOf(report, guard), at.deopt);
  return {
    compilation: compilation?.id,
    point: guard?.point.id,
    deopt,
    function: report.functions.find(({ range }) => isSameRange(range, at.function))?.id,
    ...(deopt === undefined && { step: undefined }),
    ...(passes?.length && { pass: nth(passes, at.pass?.occurrence) }),
    ...(against && { against: AGAINST_COMPILATION + against.id }),
  };
}

/** What else an older link says of its point: which deopt it fired, or which expression was picked. */
export function guardsHintedAt(report: Report, view: View): Guard[] {
  const fired = guardWithIds(report, report.deopts[view.deopt ?? -1] ?? {});
  if (fired) return [fired];
  const compilation = report.compilations[view.compilation ?? -1];
  const isThere = (point: Point, place: Place) =>
    "column" in place ? isSameRange(point, place) : point.file === place.file && point.line === place.line;
  const points = compilation?.points.filter((point) => view.place && isThere(point, view.place)) ?? [];
  return compilation ? points.map((point) => ({ compilation, point })) : [];
}

function positionOf(report: Report, { compilation, point }: Guard): GuardPosition {
  const { file, line, column, endLine, endColumn, reason } = point;
  const position = {
    function: compilation.function,
    range: { file, line, column, endLine, endColumn },
    reason,
  };
  return { ...position, occurrence: twinsAt(report, position).findIndex((twin) => twin.point === point) };
}

function twinsAt(report: Report, position: Omit<GuardPosition, "occurrence">): Guard[] {
  return compilationsOf(report, position.function).flatMap((compilation) =>
    compilation.points
      .filter((point) => point.reason === position.reason && isSameRange(point, position.range))
      .map((point) => ({ compilation, point })),
  );
}

function compilationPosition(report: Report, id = -1): CompilationPosition | undefined {
  const compilation = report.compilations[id];
  if (!compilation) return undefined;
  const { function: name } = compilation;
  return { function: name, occurrence: compilationsOf(report, name).indexOf(compilation) };
}

function compilationAt(report: Report, position: CompilationPosition | undefined): Compilation | undefined {
  return nth(compilationsOf(report, position?.function), position?.occurrence);
}

function compilationsOf({ compilations }: Report, name: string | undefined): Compilation[] {
  return compilations.filter((compilation) => compilation.function === name);
}

/** Indices into the report's deopts. */
function firingsOf({ deopts }: Report, { compilation, point }: Guard): number[] {
  return deopts.flatMap((deopt, index) =>
    deopt.compilation === compilation.id && deopt.point === point.id ? [index] : [],
  );
}

function isSameRange(range: SourceRange, saved: unknown): boolean {
  const fields = fieldsOf(saved);
  return (["file", "line", "column", "endLine", "endColumn"] as const).every(
    (key) => range[key] === fields[key],
  );
}

function nth<Item>(items: Item[], index: unknown): Item | undefined {
  return typeof index === "number" ? items[Math.min(index, items.length - 1)] : undefined;
}

import type { Point, Report } from "bailout";
import type { Selection } from "../state/selection.ts";

/** A deopt point as the source shows it. Compilations that have the same point share one site. */
export interface Site {
  compilation: number;
  point: Point;
  selected: boolean;
  /** It fired, but only as part of getting hot. */
  warmUp: boolean;
}

export function sitesOf(report: Report, file: number, selection: Selection): Site[] {
  const sites = new Map<string, Site>();
  const warmUps = new Map<Point | undefined, boolean>();
  for (const deopt of report.deopts) {
    const point = report.compilations[deopt.compilation]?.points[deopt.point];
    warmUps.set(point, deopt.warmUp && warmUps.get(point) !== false);
  }
  const rank = (site: Site) =>
    (site.selected ? 4 : 0) + (site.compilation === selection.compilation?.id ? 1 : 0);
  for (const { id: compilation, points } of report.compilations) {
    for (const point of points.filter((point) => point.file === file)) {
      const site = {
        compilation,
        point,
        selected: point === selection.point,
        warmUp: warmUps.get(point) ?? false,
      };
      const key = [point.line, point.column, point.endLine, point.endColumn, point.reason].join();
      // A point that fired is never hidden behind another.
      const unique = point.fired > 0 ? `${key} fired in ${compilation} ${point.id}` : key;
      const rival = sites.get(unique);
      if (!rival || rank(site) >= rank(rival)) sites.set(unique, site);
    }
  }
  return [...sites.values()];
}

/** Orders sites by how much they deserve the little room beside a line. */
export function byImportance(a: Site, b: Site): number {
  const weight = ({ selected, point, warmUp }: Site) =>
    (selected ? 8 : 0) + (point.fired > 0 ? (warmUp ? 2 : 4) : 0) + (point.kind === "eager" ? 1 : 0);
  return weight(b) - weight(a);
}

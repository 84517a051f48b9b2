import type { Point, Report } from "bailout";
import type { Selection } from "../state/selection.ts";

/** A deopt point as the source shows it. Compilations that have the same point share one site. */
export interface Site {
  compilation: number;
  point: Point;
  selected: boolean;
}

export function sitesOf(report: Report, file: number, selection: Selection): Site[] {
  const sites = new Map<string, Site>();
  const rank = (site: Site) =>
    (site.selected ? 4 : 0) + (site.compilation === selection.compilation?.id ? 1 : 0);
  for (const { id: compilation, points } of report.compilations) {
    for (const point of points.filter((point) => point.file === file)) {
      const site = { compilation, point, selected: point === selection.point };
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
  const weight = ({ selected, point }: Site) =>
    (selected ? 4 : 0) + (point.fired > 0 ? 2 : 0) + (point.kind === "eager" ? 1 : 0);
  return weight(b) - weight(a);
}

// The labels at the right end of a line.
import { batch } from "@preact/signals";
import type { ComparedLine, Finding, FunctionReport, Report } from "bailout";
import { pin } from "../state/linking.ts";
import { currentTab } from "../state/selection.ts";
import { markOf } from "../state/v8.ts";
import { jumpTo, show, showCompilation, showFinding } from "../state/view.ts";
import { classes, count, shortReason } from "../text.ts";
import { byImportance, type Site } from "./sites.ts";
import type { Chip } from "./widgets.ts";

export const CHIPS_PER_LINE = 2;

export function functionChip(
  { compilations }: Report,
  { id, status, why, inlinedInto }: FunctionReport,
): Chip {
  const compilation = compilations.findLast(({ functionId }) => functionId === id);
  const tier = inlinedInto.length > 0 && status === "interpreted" ? "inlined" : status;
  const text = tier === "deoptimized" ? "optimized, then deoptimized" : tier;
  const action = () =>
    compilation ? showCompilation(compilation.id) : show({ tab: "bytecode", function: id });
  return { text, className: `tier ${tier}`, title: why, action };
}

export function v8Chip({ class: kind, v8: [first] }: ComparedLine): Chip {
  const names: Record<string, string> = {
    "warm-up": "no feedback",
    lazy: "lazy deopt",
    invalidation: "invalidated",
  };
  const title = "V8 deoptimized on this line, and Bailout did not";
  const text = `only V8: ${names[kind] ?? first?.reason}`;
  return { text, className: "v8", title, action: () => show({ tab: "v8" }) };
}

export function findingChip(finding: Finding, rank: number): Chip {
  const text = plain(`${rank} · ${finding.label}`);
  return { text, className: "finding", title: plain(finding.title), action: () => showFinding(finding) };
}

export function originChip(finding: Finding, rank: number): Chip {
  const action = () =>
    batch(() => {
      showFinding(finding);
      // The source stays on the line that was clicked.
      pin(finding.origin ?? undefined);
    });
  const text = plain(`${rank} · ${finding.originLabel ?? "the cause is here"}`);
  return {
    text,
    className: "origin",
    title: plain(`The cause of finding ${rank}: ${finding.title}`),
    action,
  };
}

/** A point that fired or is selected gets a chip even if that makes the line wrap. */
export function siteChips(sites: Site[], room: number): Chip[] {
  const select = ({ compilation, point }: Site) =>
    batch(() => {
      if (currentTab.value === "shapes" || currentTab.value === "findings") show({ tab: "table" });
      jumpTo(compilation, point.id);
    });
  const byLabel = new Map<string, Site>();
  for (const site of sites.toSorted(byImportance))
    byLabel.set(labelOf(site), byLabel.get(labelOf(site)) ?? site);
  const best = [...byLabel.values()].slice(0, CHIPS_PER_LINE);
  const fitting = best.filter(({ selected, point }, rank) => rank < room || selected || point.fired > 0);
  const shown = sites.filter((site) => fitting.includes(site));
  const chips = shown.map((site) => ({
    text: labelOf(site),
    className: classes(
      "point",
      site.point.fired > 0 && "fired",
      site.warmUp && "warm-up",
      site.selected && "selected",
    ),
    title: site.point.explanation,
    action: () => select(site),
  }));
  const hidden = sites.length - shown.length;
  const next = sites[(sites.findIndex(({ selected }) => selected) + 1) % sites.length];
  if (hidden > 0 && next) {
    const title = `${count(sites.length, "deopt point")} on this line; click to go through them all`;
    const text = shown.length > 0 ? `+${hidden}` : count(hidden, "point");
    chips.unshift({ text, className: "point", title, action: () => select(next) });
  }
  return chips;
}

/** Points that fired are mostly in different compilations, where their numbers would only confuse. */
function labelOf({ point }: Site): string {
  const reason = shortReason(point.reason);
  return point.fired > 0
    ? [`${reason} · fired`, markOf(point)].filter(Boolean).join(", ")
    : `#${point.id} ${reason}`;
}

function plain(prose: string): string {
  return prose.replaceAll("`", "");
}

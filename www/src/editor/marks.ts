// Draws a report onto the source. Marks follow the text through edits until the next report replaces them.
import { type Range, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type GutterMarker, gutter } from "@codemirror/view";
import type { ComparedLine, Failure, FunctionReport, Report, SourceRange } from "bailout";
import type { Place } from "../state/linking.ts";
import type { Selection } from "../state/selection.ts";
import { markOf } from "../state/v8.ts";
import { jumpTo, show, view } from "../state/view.ts";
import { classes, clipped, count } from "../text.ts";
import { byImportance, type Site, sitesOf } from "./sites.ts";
import { type Chip, ChipsWidget, Dot, MessageWidget } from "./widgets.ts";

/** Underlines nest like their expressions, and a browser cannot lay out thousands of levels. */
const UNDERLINES_PER_LINE = 40;
const CHIPS_PER_LINE = 2;
/** Each time a line is longer than one of these, it has room for one chip less. */
const CROWDED_LENGTHS = [40, 56];

interface Marks {
  decorations: DecorationSet;
  dots: RangeSet<GutterMarker>;
}

const NO_MARKS: Marks = { decorations: Decoration.none, dots: RangeSet.empty };
export const setMarks = StateEffect.define<Marks>();
export const setLight = StateEffect.define<Place | undefined>();

const marks = StateField.define<Marks>({
  create: () => NO_MARKS,
  update: ({ decorations, dots }, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? {
      decorations: decorations.map(changes),
      dots: dots.map(changes),
    },
  provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
});

const light = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, changes, newDoc }) {
    const effect = effects.find((effect) => effect.is(setLight));
    if (!effect) return lit.map(changes);
    const place: Place | undefined = effect.value;
    return Decoration.set(place && "column" in place ? underline(newDoc, place, "lit") : []);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const reportMarks = [
  marks,
  light,
  gutter({ class: "dots", markers: (editor) => editor.state.field(marks).dots }),
];

/** `file` is the report's index for this text. */
export function marksOf(text: Text, file: number, report: Report | undefined, selection: Selection): Marks {
  if (!report) return NO_MARKS;
  const decorations: Range<Decoration>[] = [];
  const dots: Range<GutterMarker>[] = [];
  const lines = new Map<number, { sites: Site[]; chips: Chip[] }>();
  const onLine = (number: number) => {
    const entry = lines.get(number) ?? { sites: [], chips: [] };
    lines.set(number, entry);
    return entry;
  };

  for (const site of sitesOf(report, file, selection)) onLine(site.point.line).sites.push(site);
  for (const entry of report.functions) {
    const shown = entry.range.file === file && !entry.topLevel && entry.status !== "never-called";
    if (shown) onLine(entry.range.line).chips.push(functionChip(report, entry));
  }
  for (const [number, { sites, chips }] of lines) {
    if (number > text.lines) continue;
    const line = text.line(number);
    for (const site of sites.toSorted(byImportance).slice(0, UNDERLINES_PER_LINE)) {
      const className = classes("site", site.point.fired > 0 && "fired", site.selected && "selected");
      decorations.push(...underline(text, site.point, className, site));
    }
    const fired = sites.some(({ point }) => point.fired > 0);
    if (sites.length > 0) dots.push(new Dot(fired).range(line.from));
    if (fired) decorations.push(Decoration.line({ class: "fired-line" }).range(line.from));
    const room = CHIPS_PER_LINE - CROWDED_LENGTHS.filter((length) => line.length > length).length;
    const tier = chips.find(({ text }) => text !== "interpreted") ?? (room > 0 ? chips[0] : undefined);
    const widget = new ChipsWidget(tier ? [tier, ...siteChips(sites, room - 1)] : siteChips(sites, room));
    if (widget.chips.length > 0) decorations.push(Decoration.widget({ widget, side: 1 }).range(line.to));
  }
  for (const compared of report.comparison?.lines ?? []) {
    if (compared.file !== file || compared.side !== "only-v8") continue;
    const widget = new ChipsWidget([v8Chip(compared)]);
    decorations.push(Decoration.widget({ widget, side: 1 }).range(offsetOf(text, compared.line, Infinity)));
  }
  const cause = selection.deopt?.invalidation?.range;
  if (cause?.file === file) decorations.push(...underline(text, cause, "cause"));
  if (report.error?.range?.file === file) decorations.push(...failureMarks(text, report.error));
  return { decorations: Decoration.set(decorations, true), dots: RangeSet.of(dots, true) };
}

/** The site with the shortest expression around a position. */
export function siteAt(editor: EditorView, position: number): Site | undefined {
  const found: { site: Site; length: number }[] = [];
  editor.state.field(marks).decorations.between(position, position, (from, to, { spec }) => {
    if (spec.site) found.push({ site: spec.site, length: to - from });
  });
  return found.sort((a, b) => a.length - b.length || byImportance(a.site, b.site))[0]?.site;
}

export function offsetOf(text: Text, line: number, column: number): number {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return Math.min(from + Math.max(column - 1, 0), to);
}

/** Marks only the first line of a range, or a call with a long callback would cover the page. */
function underline(text: Text, range: SourceRange, className: string, site?: Site): Range<Decoration>[] {
  const from = offsetOf(text, range.line, range.column);
  const to = offsetOf(text, range.line, range.endLine === range.line ? range.endColumn : Infinity);
  return from < to ? [Decoration.mark({ class: className, site }).range(from, to)] : [];
}

function failureMarks(text: Text, { range, message }: Failure): Range<Decoration>[] {
  if (!range) return [];
  const widget = new MessageWidget(`Line ${range.line}, column ${range.column}: ${clipped(message)}`);
  const lineEnd = offsetOf(text, range.line, Infinity);
  return [
    ...underline(text, range, "failure"),
    Decoration.widget({ widget, block: true, side: 2 }).range(lineEnd),
  ];
}

function functionChip({ compilations }: Report, { id, status, why, inlinedInto }: FunctionReport): Chip {
  const compilation = compilations.findLast(({ functionId }) => functionId === id);
  const tier = inlinedInto.length > 0 && status === "interpreted" ? "inlined" : status;
  const text = tier === "deoptimized" ? "optimized, then deoptimized" : tier;
  const action = () => (compilation ? jumpTo(compilation.id) : show({ tab: "bytecode", function: id }));
  return { text, className: `tier ${tier}`, title: why, action };
}

function v8Chip({ class: kind, v8: [first] }: ComparedLine): Chip {
  const names: Record<string, string> = {
    "warm-up": "no feedback",
    lazy: "lazy deopt",
    invalidation: "invalidated",
  };
  const title = "V8 deoptimized on this line, and Bailout did not";
  const text = `only V8: ${names[kind] ?? first?.reason}`;
  return { text, className: "v8", title, action: () => show({ tab: "v8" }) };
}

/** A point that fired or is selected gets a chip even if that makes the line wrap. */
function siteChips(sites: Site[], room: number): Chip[] {
  const select = ({ compilation, point }: Site) => {
    jumpTo(compilation, point.id);
    if (view.value.tab === "shapes") show({ tab: "table" });
  };
  const best = sites.toSorted(byImportance).slice(0, CHIPS_PER_LINE);
  const fitting = best.filter(({ selected, point }, rank) => rank < room || selected || point.fired > 0);
  const shown = sites.filter((site) => fitting.includes(site));
  const chips = shown.map((site) => {
    const { id, reason, fired, explanation } = site.point;
    const outcome = fired > 0 ? [" · fired", markOf(site.point)].filter(Boolean).join(", ") : "";
    return {
      text: `#${id} ${reason.replace(/^Insufficient type feedback.*/, "no feedback")}${outcome}`,
      className: classes("point", fired > 0 && "fired", site.selected && "selected"),
      title: explanation,
      action: () => select(site),
    };
  });
  const hidden = sites.length - shown.length;
  const next = sites[(sites.findIndex(({ selected }) => selected) + 1) % sites.length];
  if (hidden > 0 && next) {
    const title = `${count(sites.length, "deopt point")} on this line; click to go through them all`;
    const text = shown.length > 0 ? `+${hidden}` : count(hidden, "point");
    chips.unshift({ text, className: "point", title, action: () => select(next) });
  }
  return chips;
}

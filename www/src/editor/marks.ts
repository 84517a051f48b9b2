// Draws a report onto the source. Marks follow the text through edits until the next report replaces them.
import {
  type ChangeDesc,
  type EditorState,
  Prec,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, type GutterMarker, gutter } from "@codemirror/view";
import type { Failure, Finding, Report, SourceRange } from "bailout";
import type { Place } from "../state/linking.ts";
import type { Marking, Selection } from "../state/selection.ts";
import { classes, clipped } from "../text.ts";
import { CHIPS_PER_LINE, findingChip, functionChip, originChip, siteChips, v8Chip } from "./chips.ts";
import { heatOf } from "./heat.ts";
import { byImportance, type Site, sitesOf } from "./sites.ts";
import { type Chip, ChipsWidget, Dot, MessageWidget } from "./widgets.ts";

/** Underlines nest like their expressions, and a browser cannot lay out thousands of levels. */
const UNDERLINES_PER_LINE = 40;
/** Each time a line is longer than one of these, it has room for one chip less. */
const CROWDED_LENGTHS = [40, 56];

/** The deopt points and chips of all lines. */
interface Layer {
  decorations: DecorationSet;
  dots: RangeSet<GutterMarker>;
}

interface Marks {
  usual: Layer;
  /** With every deopt point, for the line with the caret. */
  full: Layer;
  /** Findings and errors, which show on any line. */
  constant: DecorationSet;
  heat: RangeSet<GutterMarker>;
}

/** What there is to say about one line. */
interface Notes {
  sites: Site[];
  tiers: Chip[];
  findings: Chip[];
}

const NO_LAYER: Layer = { decorations: Decoration.none, dots: RangeSet.empty };
const NO_MARKS: Marks = { usual: NO_LAYER, full: NO_LAYER, constant: Decoration.none, heat: RangeSet.empty };
export const setMarks = StateEffect.define<Marks>();
export const setLight = StateEffect.define<Place | undefined>();

const marks = StateField.define<Marks>({
  create: () => NO_MARKS,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? (changes.empty ? old : moved(old, changes)),
  provide: (field) => [
    EditorView.decorations.compute([field, "selection"], (state) =>
      withCaretLine(state, ({ decorations }) => decorations),
    ),
    EditorView.decorations.from(field, ({ constant }) => constant),
    // The gutter keeps its width when no hot line is in sight, or the text would jump during scrolling.
    EditorView.editorAttributes.from(field, ({ heat }) => ({ class: heat.size > 0 ? "with-heat" : "" })),
  ],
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
  Prec.high(gutter({ class: "heats", markers: ({ state }) => state.field(marks).heat })),
  gutter({ class: "dots", markers: ({ state }) => withCaretLine(state, ({ dots }) => dots) }),
];

/** `file` is the report's index for this text. */
export function marksOf(text: Text, file: number, report: Report | undefined, marking: Marking): Marks {
  if (!report) return NO_MARKS;
  const { selection } = marking;
  const notes = notesOf(report, file, selection);
  const full = layerOf(text, notes);
  const constant = report.findings.flatMap((finding) => findingMarks(text, file, finding, selection));
  for (const compared of report.comparison?.lines ?? []) {
    if (compared.file !== file || compared.side !== "only-v8") continue;
    const widget = new ChipsWidget([v8Chip(compared)]);
    constant.push(Decoration.widget({ widget, side: 1 }).range(offsetOf(text, compared.line, Infinity)));
  }
  const cause = (selection.deopt?.invalidation ?? selection.invalidation)?.range;
  if (cause?.file === file) constant.push(...underline(text, cause, "cause"));
  if (report.error?.range?.file === file) constant.push(...failureMarks(text, report.error));
  return {
    usual: marking.allPoints ? full : layerOf(text, notes.map(whatMatters)),
    full,
    constant: Decoration.set(constant, true),
    heat: marking.heat && report.profile ? heatOf(text, file, report.profile) : RangeSet.empty,
  };
}

/** The site with the shortest expression around a position. */
export function siteAt(editor: EditorView, position: number): Site | undefined {
  const found: { site: Site; length: number }[] = [];
  editor.state.field(marks).full.decorations.between(position, position, (from, to, { spec }) => {
    if (spec.site) found.push({ site: spec.site, length: to - from });
  });
  return found.sort((a, b) => a.length - b.length || byImportance(a.site, b.site))[0]?.site;
}

function moved({ usual, full, constant, heat }: Marks, changes: ChangeDesc): Marks {
  const move = ({ decorations, dots }: Layer) => ({
    decorations: decorations.map(changes),
    dots: dots.map(changes),
  });
  return { usual: move(usual), full: move(full), constant: constant.map(changes), heat: heat.map(changes) };
}

function withCaretLine<Value extends RangeValue>(
  state: EditorState,
  pick: (layer: Layer) => RangeSet<Value>,
): RangeSet<Value> {
  const { usual, full } = state.field(marks);
  const line = state.doc.lineAt(state.selection.main.head);
  const add: Range<Value>[] = [];
  pick(full).between(line.from, line.to, (from, to, value) => void add.push(value.range(from, to)));
  return pick(usual).update({
    filterFrom: line.from,
    filterTo: line.to,
    filter: () => false,
    add,
    sort: true,
  });
}

function notesOf(report: Report, file: number, selection: Selection): [line: number, Notes][] {
  const lines = new Map<number, Notes>();
  const on = ({ line }: SourceRange) => {
    const notes = lines.get(line) ?? { sites: [], tiers: [], findings: [] };
    lines.set(line, notes);
    return notes;
  };
  for (const site of sitesOf(report, file, selection)) on(site.point).sites.push(site);
  for (const entry of report.functions) {
    const shown = entry.range.file === file && !entry.topLevel && entry.status !== "never-called";
    if (shown) on(entry.range).tiers.push(functionChip(report, entry));
  }
  for (const [index, finding] of report.findings.entries()) {
    const { origin } = finding;
    if (finding.file === file) on(finding).findings.push(findingChip(finding, index + 1));
    const isElsewhere = origin?.file !== finding.file || origin?.line !== finding.line;
    if (origin?.file === file && isElsewhere) on(origin).findings.push(originChip(finding, index + 1));
  }
  return [...lines];
}

function whatMatters([line, { sites, findings }]: [number, Notes]): [number, Notes] {
  const matters = ({ selected, point, warmUp }: Site) => selected || (point.fired > 0 && !warmUp);
  return [line, { sites: sites.filter(matters), tiers: [], findings }];
}

function layerOf(text: Text, lines: [number, Notes][]): Layer {
  const decorations: Range<Decoration>[] = [];
  const dots: Range<GutterMarker>[] = [];
  for (const [number, { sites, tiers, findings }] of lines) {
    if (number > text.lines) continue;
    const line = text.line(number);
    for (const site of sites.toSorted(byImportance).slice(0, UNDERLINES_PER_LINE)) {
      const className = classes("site", site.point.fired > 0 && "fired", site.selected && "selected");
      decorations.push(...underline(text, site.point, className, { site }));
    }
    const fired = sites.some(({ point }) => point.fired > 0);
    if (sites.length > 0) dots.push(new Dot(fired).range(line.from));
    if (fired) decorations.push(Decoration.line({ class: "fired-line" }).range(line.from));
    const crowding = CROWDED_LENGTHS.filter((length) => line.length > length).length;
    const room = CHIPS_PER_LINE - crowding - findings.length;
    const tier = tiers.find(({ text }) => text !== "interpreted") ?? (room > 0 ? tiers[0] : undefined);
    const others = tier ? [tier, ...siteChips(sites, room - 1)] : siteChips(sites, room);
    // The findings come last, so that they stay where they are when the caret brings more.
    const widget = new ChipsWidget([...others, ...findings.slice(0, CHIPS_PER_LINE)]);
    if (widget.chips.length > 0) decorations.push(Decoration.widget({ widget, side: 1 }).range(line.to));
  }
  return { decorations: Decoration.set(decorations, true), dots: RangeSet.of(dots, true) };
}

function findingMarks(text: Text, file: number, finding: Finding, selection: Selection): Range<Decoration>[] {
  const isSelected = finding === selection.finding;
  const mark = (range: SourceRange | null, className: string) =>
    range?.file === file ? underline(text, range, className) : [];
  const own = mark(finding, classes("costly", isSelected && "selected"));
  if (!isSelected) return own;
  const others = finding.others.slice(0, UNDERLINES_PER_LINE).flatMap((range) => mark(range, "costly"));
  return [...own, ...others, ...mark(finding.origin, "cause")];
}

export function offsetOf(text: Text, line: number, column: number): number {
  const { from, to } = text.line(Math.max(1, Math.min(line, text.lines)));
  return Math.min(from + Math.max(column - 1, 0), to);
}

/** Marks only the first line of a range, or a call with a long callback would cover the page. */
function underline(
  text: Text,
  range: SourceRange,
  className: string,
  spec: object = {},
): Range<Decoration>[] {
  const from = offsetOf(text, range.line, range.column);
  const to = offsetOf(text, range.line, range.endLine === range.line ? range.endColumn : Infinity);
  return from < to ? [Decoration.mark({ ...spec, class: className }).range(from, to)] : [];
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

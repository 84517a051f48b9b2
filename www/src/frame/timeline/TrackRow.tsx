import { batch } from "@preact/signals";
import type { FunctionReport, Report } from "bailout";
import { percent } from "../../state/cost.ts";
import { goTo, lights, pin } from "../../state/linking.ts";
import { lineOf } from "../../state/places.ts";
import { markOf } from "../../state/v8.ts";
import { jumpTo, show, showCompilation, showDeopt } from "../../state/view.ts";
import { classes, count, shortReason, withCommas } from "../../text.ts";
import { type Stretch, type TimedEvent, type Track, trackName } from "./history.ts";
import { type Label, placeLabels } from "./labels.ts";
import { textWidth } from "./ruler.ts";
import type { Zoom } from "./zoom.ts";

/** As the style sheet has them: the labels' font size in `rem`, and their padding in pixels. */
const [LABEL_SIZE, LABEL_PADDING] = [0.8, 9];
/** Stretches of one tier that start within this many pixels are drawn as one. */
const FINEST_PIXELS = 2;

interface Props {
  report: Report;
  track: Track;
  zoom: Zoom;
  /** Of the track, and of the root font, in pixels. */
  size: { width: number; font: number };
}

export function TrackRow({ report, track: { entry, cost, stretches, losses }, zoom, size }: Props) {
  const across = (time: number) =>
    size.width * Math.min(Math.max((time - zoom.from) / (zoom.to - zoom.from), 0), 1);
  const widthOf = (text: string) => textWidth(text, LABEL_SIZE * size.font) + LABEL_PADDING;
  const inSight = losses.filter(({ time }) => time >= zoom.from && time <= zoom.to);
  const labels = placeLabels(inSight, {
    width: size.width,
    positionOf: ({ time }) => across(time),
    textOf: (events) => nameOfAll(report, events),
    widthOf,
  });
  const marks = distinct(inSight, ({ time }) => Math.round(across(time)));
  const drawn = distinct(
    stretches.filter(({ from, to }) => to > zoom.from && from < zoom.to),
    ({ from, to, compilation }) =>
      across(to) - across(from) < FINEST_PIXELS && stretches.length > size.width / FINEST_PIXELS
        ? `${Math.round(across(from) / FINEST_PIXELS)} ${compilation === undefined}`
        : from,
  );
  // In the order of time, which is the one that a keyboard or a screen reader follows.
  const pieces = [
    ...labels.map((label) => ({
      time: label.items[0]?.time ?? 0,
      element: <Loss key={`loss ${label.items[0]?.time}`} {...{ report, label, zoom }} />,
    })),
    ...drawn.map((stretch) => ({
      time: stretch.from,
      element: (
        <Tier
          key={stretch.from}
          {...{ report, entry, stretch, widthOf }}
          left={across(stretch.from)}
          right={across(stretch.to)}
        />
      ),
    })),
  ].sort((a, b) => a.time - b.time);
  return (
    <>
      <button
        type="button"
        class="track-name"
        title={`${trackName(entry)}: ${entry.why}`}
        onClick={() => goTo(entry.range, false)}
        {...lights(entry.range)}
      >
        <code>{trackName(entry)}</code>
        {cost !== undefined && <small>{percent(cost, report.profile?.cost ?? 0)}</small>}
      </button>
      <div class={classes("track", losses.length > 0 && "labelled")}>
        {pieces.map(({ element }) => element)}
        {marks.map((event) => (
          <span
            key={event.time}
            class="loss-mark"
            style={{ left: `${Math.min(across(event.time), size.width - 2)}px` }}
          />
        ))}
      </div>
    </>
  );
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

interface TierProps {
  report: Report;
  entry: FunctionReport;
  stretch: Stretch;
  left: number;
  right: number;
  widthOf: (text: string) => number;
}

function Tier({ report, entry, stretch, left, right, widthOf }: TierProps) {
  const code = report.compilations[stretch.compilation ?? -1];
  const [kind, tier, detail] = !code
    ? ["interpreted", "interpreter", ""]
    : code.functionId === entry.id
      ? ["optimized", "x86", `, compilation ${code.id}${code.osrEntry ? " (OSR)" : ""}`]
      : ["inlined", "x86", `, inlined into ${code.function}`];
  const [from, to] = [stretch.from, Math.min(stretch.to, report.statistics.ticks)].map(tickOf);
  return (
    <button
      type="button"
      class={classes("stretch", kind, right - left < widthOf(tier) && "narrow")}
      title={`From tick ${from} to ${to}: ${tier}${detail}`}
      style={{ left: `${left}px`, width: `${right - left}px` }}
      onClick={() => (code ? showCompilation(code.id) : show({ tab: "bytecode", function: entry.id }))}
    >
      {tier}
      <span class={right - left < widthOf(tier + detail) ? "narrow" : undefined}>{detail}</span>
    </button>
  );
}

function Loss({
  report,
  label: { items, text, left, width },
  zoom,
}: {
  report: Report;
  label: Label<TimedEvent>;
  zoom: Zoom;
}) {
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return null;
  const margin = (last.time - first.time) / 10;
  const canPart = first !== last && !zoom.isNarrowest && 2 * (last.time - first.time) < zoom.to - zoom.from;
  const onClick = () =>
    canPart ? zoom.show({ from: first.time - margin, to: last.time + margin }) : open(report, first);
  const title =
    first === last
      ? `At tick ${tickOf(first.time)}: ${describe(report, first)}`
      : `From tick ${tickOf(first.time)} to ${tickOf(last.time)}: ${canPart ? "zoom in on these" : "open the first"}`;
  const kind = items.every(({ kind }) => kind === "invalidated") ? "invalidated" : "deopt";
  const range =
    report.deopts[first.deopt ?? -1] ?? report.compilations[first.compilation]?.invalidation?.range;
  return (
    <button
      type="button"
      class={classes("loss", kind, items.every((event) => isWarmUp(report, event)) && "warm-up")}
      style={{ left: `${left}px`, width: `${width}px` }}
      {...{ title, onClick }}
      {...lights(range)}
    >
      {text}
    </button>
  );
}

function open({ deopts, compilations }: Report, { kind, compilation, deopt: index }: TimedEvent) {
  const deopt = deopts[index ?? -1];
  if (deopt && index !== null) return showDeopt(deopt, index);
  // An invalidation has no point of its own. The table shows the lazy deopt that followed, or else only the cause.
  batch(() => {
    jumpTo(compilation);
    show({ tab: "table" });
    if (kind === "invalidated") pin(compilations[compilation]?.invalidation?.range ?? undefined);
  });
}

function isWarmUp({ deopts }: Report, { deopt }: TimedEvent): boolean {
  return deopts[deopt ?? -1]?.warmUp ?? false;
}

function nameOf({ deopts }: Report, { kind, deopt: index }: TimedEvent): string {
  const deopt = deopts[index ?? -1];
  if (!deopt) return kind === "invalidated" ? kind : "deopt";
  return [shortReason(deopt.reason), deopt.forced && "forced", markOf(deopt)].filter(Boolean).join(", ");
}

function nameOfAll(report: Report, events: TimedEvent[]): string {
  const names = [...new Set(events.map((event) => nameOf(report, event)))];
  if (names.length === 1) return events.length > 1 ? `${names[0]} ×${events.length}` : names.join();
  const deopts = events.filter(({ kind }) => kind === "deoptimized");
  const main = deopts.find((event) => !isWarmUp(report, event)) ?? deopts[0];
  return main ? `${nameOf(report, main)} +${events.length - 1}` : count(events.length, "event");
}

function describe({ deopts, compilations }: Report, event: TimedEvent): string {
  const deopt = deopts[event.deopt ?? -1];
  if (deopt) return `${deopt.reason}, on ${lineOf(deopt)}${deopt.warmUp ? ", while warming up" : ""}`;
  if (event.kind === "deoptimized") return "a deopt past the end of the report's list";
  return (
    compilations[event.compilation]?.invalidation?.text.replaceAll("`", "") ?? "the code was thrown away"
  );
}

function tickOf(time: number): string {
  return withCommas(Math.floor(time));
}

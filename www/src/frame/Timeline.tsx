import type { Compilation, FunctionReport, Report, TierEvent } from "bailout";
import { useMemo } from "preact/hooks";
import { useFirst } from "../parts/useFirst.tsx";
import { inScript, lights } from "../state/linking.ts";
import { lineOf } from "../state/places.ts";
import { report } from "../state/run.ts";
import { markOf } from "../state/v8.ts";
import { jumpTo, show } from "../state/view.ts";
import { count } from "../text.ts";

interface Segment {
  kind: "interpreted" | "optimized" | "inlined" | "deopt";
  label: string;
  title: string;
  ticks: number;
  select: () => void;
}

interface Track {
  entry: FunctionReport;
  segments: Segment[];
}

/** Which tier each function was in, from the start of the run to its end. */
export function Timeline() {
  const current = report.value;
  const [tracks, more] = useFirst(
    useMemo(() => (current ? tracksOf(current) : []), [current]),
    20,
  );
  const { ticks = 0, optimizedTicks = 0 } = current?.statistics ?? {};
  return (
    <section class="card timeline">
      <h2>
        Timeline
        {ticks > 0 && (
          <small class="heading-note" title="A tick is a function entry or a turn of a loop.">
            {count(ticks, "tick")}, {Math.floor((optimizedTicks / ticks) * 100)}% in x86
          </small>
        )}
      </h2>
      <div class="scroller">
        <div class="tracks">
          {tracks.map((track) => (
            <TrackRow key={track.entry.id} track={track} />
          ))}
        </div>
        {more}
      </div>
    </section>
  );
}

function TrackRow({ track: { entry, segments } }: { track: Track }) {
  const [shown, more] = useFirst(segments, 30);
  return (
    <>
      <code title={entry.why} {...lights(entry.range)}>
        {entry.name === "(anonymous)" ? `function on ${lineOf(entry.range)}` : entry.name}
      </code>
      <div class="track">
        {shown.map(({ kind, label, title, ticks, select }, index) => (
          <button
            key={index}
            type="button"
            class={kind}
            title={title}
            style={{ flexGrow: ticks || undefined }}
            onClick={select}
          >
            {label}
          </button>
        ))}
        {more}
      </div>
    </>
  );
}

function tracksOf(report: Report): Track[] {
  // A function's track also has the events of the compilations that it is inlined into.
  const events = new Map<number, TierEvent[]>();
  for (const event of report.timeline) {
    const inlined = report.compilations[event.compilation]?.inlined.map(({ functionId }) => functionId) ?? [];
    for (const id of new Set([event.functionId, ...inlined])) {
      const own = events.get(id) ?? [];
      events.set(id, own);
      own.push(event);
    }
  }
  const ownCounts = new Map<number, number>();
  for (const { functionId } of report.timeline)
    ownCounts.set(functionId, (ownCounts.get(functionId) ?? 0) + 1);
  const eventCount = ({ id }: FunctionReport) => ownCounts.get(id) ?? 0;
  const worthShowing = (entry: FunctionReport) =>
    eventCount(entry) > 0 ||
    (entry.status !== "never-called" && (!entry.topLevel || report.functions.length === 1));
  return report.functions
    .filter((entry) => inScript(entry.range) && worthShowing(entry))
    .sort((a, b) => eventCount(b) - eventCount(a))
    .map((entry) => ({ entry, segments: segmentsOf(report, entry, events.get(entry.id) ?? []) }));
}

function segmentsOf(report: Report, entry: FunctionReport, events: TierEvent[]): Segment[] {
  const segments: Segment[] = [];
  let live: TierEvent[] = [];
  let start = 0;
  // Code of its own says more about a function than a copy in a caller's.
  const shown = (among: TierEvent[]) =>
    among.findLast(({ functionId }) => functionId === entry.id) ?? among[0];
  const stretchTo = (end: number) => {
    const span = { ticks: Math.max(1, end - start), title: `From tick ${start} to ${end}` };
    segments.push({ ...span, ...tierOf(entry, report.compilations[shown(live)?.compilation ?? -1]) });
    start = end;
  };
  for (const event of events) {
    const { kind, tick, compilation, deopt: index } = event;
    const deopt = report.deopts[index ?? -1];
    // A guard that is made to fail keeps its code.
    const kept = deopt?.forced ? live : live.filter((other) => other.compilation !== compilation);
    const next = kind === "compiled" ? [...live, event] : kept;
    const isOwn = event.functionId === entry.id;
    if (
      isOwn
        ? tick > start || segments.at(-1)?.kind !== "deopt" || live.length > 0
        : shown(next) !== shown(live)
    ) {
      stretchTo(tick);
    }
    live = next;
    if (!isOwn || kind === "compiled") continue;
    segments.push({
      kind: "deopt",
      label: deopt ? [`deopt #${deopt.point}`, markOf(deopt)].filter(Boolean).join(", ") : kind,
      title: `At tick ${tick}: ${deopt?.reason ?? "the code was thrown away"}`,
      ticks: 0,
      select: () => {
        jumpTo(compilation, deopt?.point, index ?? undefined);
        show({ tab: "table" });
      },
    });
  }
  stretchTo(report.statistics.ticks);
  return segments;
}

function tierOf(entry: FunctionReport, code?: Compilation): Pick<Segment, "kind" | "label" | "select"> {
  if (!code) {
    return {
      kind: "interpreted",
      label: "interpreter",
      select: () => show({ tab: "bytecode", function: entry.id }),
    };
  }
  const select = () => jumpTo(code.id);
  return code.functionId === entry.id
    ? { kind: "optimized", label: `x86, compilation ${code.id}${code.osrEntry ? " (OSR)" : ""}`, select }
    : { kind: "inlined", label: `x86, inlined into ${code.function}`, select };
}

import type { FunctionReport, Report, TierEvent } from "bailout";
import { useMemo } from "preact/hooks";
import { useFirst } from "../parts/useFirst.tsx";
import { inScript, lights } from "../state/linking.ts";
import { report } from "../state/run.ts";
import { inlinedFunctions } from "../state/selection.ts";
import { jumpTo, show } from "../state/view.ts";
import { count, lineOf } from "../text.ts";

interface Segment {
  kind: "interpreted" | "optimized" | "deopt";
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
        {!inScript(entry.range) && " (built-in)"}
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
  const events = new Map<number, TierEvent[]>();
  for (const event of report.timeline) {
    const own = events.get(event.functionId) ?? [];
    events.set(event.functionId, own);
    own.push(event);
  }
  const inlined = inlinedFunctions(report);
  const eventCount = ({ id }: FunctionReport) => events.get(id)?.length ?? 0;
  const worthShowing = (entry: FunctionReport) =>
    eventCount(entry) > 0 ||
    (entry.status !== "never-called" && (!entry.topLevel || report.functions.length === 1));
  return report.functions
    .filter(worthShowing)
    .sort((a, b) => eventCount(b) - eventCount(a))
    .map((entry) => ({
      entry,
      segments: segmentsOf(report, entry, events.get(entry.id) ?? [], inlined.has(entry.id)),
    }));
}

function segmentsOf(report: Report, entry: FunctionReport, events: TierEvent[], inlined: boolean): Segment[] {
  const segments: Segment[] = [];
  let live: number[] = [];
  let start = 0;
  const stretchTo = (end: number) => {
    const compilation = live.at(-1);
    const span = { ticks: Math.max(1, end - start), title: `From tick ${start} to ${end}` };
    if (compilation === undefined) {
      const select = () => show({ tab: "bytecode", function: entry.id });
      const label =
        inlined && events.length === 0 ? "interpreter, or inlined in a caller's x86" : "interpreter";
      segments.push({ ...span, kind: "interpreted", label, select });
    } else {
      const label = `x86, compilation ${compilation}${report.compilations[compilation]?.osrEntry ? " (OSR)" : ""}`;
      segments.push({ ...span, kind: "optimized", label, select: () => jumpTo(compilation) });
    }
    start = end;
  };
  for (const { kind, tick, compilation, deopt: index } of events) {
    if (tick > start || segments.at(-1)?.kind !== "deopt" || live.length > 0) stretchTo(tick);
    if (kind === "compiled") {
      live = [...live, compilation];
      continue;
    }
    const deopt = report.deopts[index ?? -1];
    // A guard that is made to fail keeps its code.
    if (!deopt?.forced) live = live.filter((id) => id !== compilation);
    segments.push({
      kind: "deopt",
      label: deopt ? `deopt #${deopt.point}` : kind,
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

// Turns the report's events into a track for each function.
import type { FunctionReport, Report, TierEvent } from "bailout";
import { inScript } from "../../state/linking.ts";
import { isLong } from "../../state/opening.ts";
import { functionName } from "../../state/places.ts";

/** A time in which the function ran in one tier. Times are in ticks, with fractions. */
export interface Stretch {
  from: number;
  to: number;
  /** The code that ran it, which may be a caller's. Without one it was interpreted. */
  compilation?: number;
}

export interface TimedEvent extends TierEvent {
  time: number;
}

export interface Track {
  entry: FunctionReport;
  cost?: number;
  stretches: Stretch[];
  /** Its deopts and invalidations. */
  losses: TimedEvent[];
}

/** Events happen after the tick that they name, so the run lasts one tick more than it counted. */
export function lengthOf({ statistics }: Report): number {
  return statistics.ticks + 1;
}

export function trackName(entry: FunctionReport): string {
  return functionName(entry).replace(".prototype.", ".");
}

/** The dearest first if cost is the question, or else those with the most events. */
export function tracksOf(report: Report): Track[] {
  const events = eventsByFunction(report);
  const costs = new Map(
    isLong(report) ? report.profile?.functions.map(({ functionId, cost }) => [functionId, cost]) : [],
  );
  const ownEvents = ({ id }: FunctionReport) =>
    events.get(id)?.filter(({ functionId }) => functionId === id) ?? [];
  const isWorthShowing = (entry: FunctionReport) =>
    ownEvents(entry).length > 0 ||
    costs.has(entry.id) ||
    (entry.status !== "never-called" && (!entry.topLevel || report.functions.length === 1));
  return report.functions
    .filter((entry) => inScript(entry.range) && isWorthShowing(entry))
    .map((entry) => ({ entry, own: ownEvents(entry), cost: costs.get(entry.id) }))
    .sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0) || b.own.length - a.own.length)
    .map(({ entry, own, cost }) => ({
      entry,
      cost,
      stretches: stretchesOf(report, entry, events.get(entry.id) ?? []),
      losses: own.filter(({ kind }) => kind !== "compiled"),
    }));
}

/** A function also has the events of the compilations that it is inlined into. */
function eventsByFunction({ timeline, compilations }: Report): Map<number, TimedEvent[]> {
  const events = new Map<number, TimedEvent[]>();
  for (const event of timed(timeline)) {
    const inlined = compilations[event.compilation]?.inlined.map(({ functionId }) => functionId) ?? [];
    for (const id of new Set([event.functionId, ...inlined])) {
      const own = events.get(id) ?? [];
      events.set(id, own);
      own.push(event);
    }
  }
  return events;
}

/** Events of one tick are spread over it in their order, so that no stretch between them has no width. */
function timed(timeline: TierEvent[]): TimedEvent[] {
  const [firsts, lasts] = [new Map<number, number>(), new Map<number, number>()];
  for (const [index, { tick }] of timeline.entries()) {
    if (!firsts.has(tick)) firsts.set(tick, index);
    lasts.set(tick, index);
  }
  return timeline.map((event, index) => {
    const [first = 0, last = 0] = [firsts.get(event.tick), lasts.get(event.tick)];
    return { ...event, time: event.tick + (index - first + 1) / (last - first + 2) };
  });
}

function stretchesOf(report: Report, entry: FunctionReport, events: TimedEvent[]): Stretch[] {
  const stretches: Stretch[] = [];
  let current: Stretch = { from: 0, to: lengthOf(report) };
  let live: TierEvent[] = [];
  for (const event of events) {
    if (event.kind === "compiled") live.push(event);
    else if (!keepsCode(report, event))
      live = live.filter(({ compilation }) => compilation !== event.compilation);
    // Code of its own says more about a function than a copy in a caller's.
    const { compilation } = live.findLast(({ functionId }) => functionId === entry.id) ?? live[0] ?? {};
    if (compilation === current.compilation) continue;
    stretches.push({ ...current, to: event.time });
    current = { ...current, from: event.time, compilation };
  }
  return [...stretches, current];
}

function keepsCode({ deopts }: Report, event: TierEvent): boolean {
  const deopt = deopts[event.deopt ?? -1];
  return deopt !== undefined && (deopt.forced || deopt.keepsCode);
}

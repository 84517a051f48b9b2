import type { Progress } from "bailout";
import { amount } from "../../state/cost.ts";
import { classes } from "../../text.ts";

/** Single ticks differ a lot, so the picture averages over about this many stretches. */
const STRETCHES = 48;
/** Code that runs for the first time costs far more than it does later, and would flatten the rest. */
const HEADROOM = 1.6;

interface Stretch {
  from: number;
  to: number;
  /** Without compiling and deopts, which come in lumps. */
  perTick: number;
  hasTiering: boolean;
}

/** The cost of one call or loop turn, from the start of the run to its end. */
export function GettingHot({ progress }: { progress: Progress[] }) {
  const ticks = progress.at(-1)?.tick ?? 0;
  // Code gets hot in the first moments of a run, so each tenfold of ticks gets the same width.
  const across = (tick: number) => Math.log(1 + tick / 10) / Math.log(1 + ticks / 10);
  const stretches = stretchesOf(progress, across);
  if (stretches.length < 4) return null;

  const firstCompiled = stretches.findIndex(({ hasTiering }) => hasTiering);
  const cold = typical(firstCompiled < 0 ? stretches : stretches.slice(0, firstCompiled + 1));
  const hot = typical(stretches.slice(-3));
  const highest = Math.min(
    HEADROOM * Math.max(cold, hot, typical(stretches)),
    Math.max(...stretches.map(({ perTick }) => perTick)),
  );
  const marks = [10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].filter((tick) => across(tick) < 0.96);
  const summary =
    firstCompiled < 0
      ? `Nothing was compiled, and a call or a loop turn cost about ${amount(cold)} instructions.`
      : `In the interpreter a call or a loop turn cost about ${amount(cold)} instructions, and at the end of the run about ${amount(hot)}.`;
  return (
    <>
      <h3>Cost as the code gets hot</h3>
      <figure class="getting-hot">
        <div class="plot" role="img" aria-label="The cost of a call or a loop turn, over the run">
          <span class="highest">{amount(highest)} instructions</span>
          {stretches.map(({ from, to, perTick, hasTiering }) => (
            <span
              key={from}
              class={classes("stretch", hasTiering && "tiering", perTick > highest && "higher")}
              title={`From ${amount(from)} to ${amount(to)}: ${amount(perTick)} instructions each`}
              style={{
                left: `${100 * across(from)}%`,
                width: `${100 * (across(to) - across(from))}%`,
                height: `${100 * Math.min(perTick / highest, 1)}%`,
              }}
            />
          ))}
          {marks.map((tick) => (
            <span key={tick} class="axis-mark" style={{ left: `${100 * across(tick)}%` }}>
              {amount(tick)}
            </span>
          ))}
        </div>
        <figcaption>
          {summary}{" "}
          <span class="muted">
            Across are the calls and loop turns so far.
            {(stretches[0]?.perTick ?? 0) > highest &&
              " The first bars are off the scale, since a line costs most when it first runs."}
            {firstCompiled >= 0 && " A dot marks compiling or a deopt, whose own cost is left out."}
          </span>
        </figcaption>
      </figure>
    </>
  );
}

/** The median. */
function typical(stretches: Stretch[]): number {
  return stretches.map(({ perTick }) => perTick).sort((a, b) => a - b)[(stretches.length - 1) >> 1] ?? 0;
}

function stretchesOf(progress: Progress[], across: (tick: number) => number): Stretch[] {
  const stretches: Stretch[] = [];
  let start: Progress = { tick: 0, cost: 0, tiering: 0 };
  for (const end of progress) {
    const isWide = (from: number, to: number) => across(to) - across(from) >= 1 / STRETCHES;
    const isCut =
      end === progress.at(-1) || (isWide(start.tick, end.tick) && 1 - across(end.tick) >= 1 / STRETCHES);
    if (!isCut || end.tick <= start.tick) continue;
    const tiering = end.tiering - start.tiering;
    const perTick = (end.cost - start.cost - tiering) / (end.tick - start.tick);
    stretches.push({ from: start.tick, to: end.tick, perTick, hasTiering: tiering > 0 });
    start = end;
  }
  return stretches;
}

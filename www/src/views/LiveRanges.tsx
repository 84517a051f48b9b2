// The register allocator's result beside the x86: a lane for each register and spill slot, and a bar for each value in it.
import { signal } from "@preact/signals";
import type { AsmLine, Compilation, LiveRange, Point } from "bailout";
import { useMemo } from "preact/hooks";
import type { Row } from "../parts/Listing.tsx";
import { Prose } from "../parts/Prose.tsx";
import { explained } from "../state/glossary.ts";
import { hasListings } from "../state/run.ts";
import { show, view } from "../state/view.ts";
import { classes, code, count } from "../text.ts";

const REGISTERS = [
  "eax",
  "ecx",
  "edx",
  "ebx",
  "esi",
  "edi",
  ...Array.from({ length: 8 }, (_, n) => `xmm${n}`),
];
const MOST_LANES = 30;
/** A long bar repeats its name after this many instructions. */
const NAME_EVERY = 10;
const COLOURS = 6;

/** The value that the pointer is on. It lights up in every place that has it. */
const litValue = signal<string | null>(null);

interface Bar {
  range: LiveRange;
  /** Where it bears its name: how many instructions there are to write that along. */
  room?: number;
  colour: string;
}

interface Lanes {
  places: string[];
  leftOut: number;
  /** By `pc`. */
  bars: Map<number, Bar[]>;
}

export function LiveRangesButton() {
  const { ranges } = view.value;
  return (
    <button
      type="button"
      class="toggle"
      aria-pressed={Boolean(ranges)}
      onClick={() => show({ ranges: !ranges || undefined })}
    >
      Live ranges
    </button>
  );
}

/** A listing's rows with the lanes in front of them, if those are switched on, and what goes above the rows. */
export function useLiveRanges(compilation: Compilation, plain: (Row & { line?: AsmLine })[]) {
  const [wanted, ready] = [view.value.ranges, hasListings.value];
  return useMemo(() => {
    if (!wanted) return { rows: plain };
    if (compilation.liveRanges.length === 0) {
      const text = ready
        ? "There are no live ranges to show: this code keeps no value in a register, or is too large to draw."
        : "Running the program again, to record the live ranges…";
      return { rows: plain, legend: <p class="legend">{text}</p> };
    }
    const lanes = lanesOf(compilation);
    let next: AsmLine | undefined;
    const rows = plain.toReversed().map((row): Row => {
      next = row.line ?? next;
      const [line, point] = [next, compilation.points[row.line?.point ?? -1]];
      return {
        ...row,
        className: classes(row.className, "beside-lanes"),
        render: () => (
          <>
            <Crossing lanes={lanes} pc={line?.pc ?? -1} isBetween={!row.line} point={point} />
            {row.render()}
          </>
        ),
      };
    });
    return { rows: rows.reverse(), header: <Header lanes={lanes} />, legend: <Legend lanes={lanes} /> };
  }, [compilation, plain, wanted, ready]);
}

function lanesOf({ asm, liveRanges }: Compilation): Lanes {
  const rank = (place: string) =>
    REGISTERS.includes(place)
      ? REGISTERS.indexOf(place)
      : REGISTERS.length - Number(place.slice("[ebp".length, -1));
  const all = [...new Set(liveRanges.map(({ place }) => place))].sort((a, b) => rank(a) - rank(b));
  const indices = new Map(asm.map(({ pc }, index) => [pc, index]));
  const bars = new Map<number, Bar[]>(asm.map(({ pc }) => [pc, []]));
  // Neighbours in time get different colours, and a variable keeps its own from place to place.
  const colours = new Map<string, string>();
  for (const range of liveRanges) {
    const identity = range.name ?? range.value;
    if (identity && !isConstant(range) && !colours.has(identity))
      colours.set(identity, `colour-${colours.size % COLOURS}`);
    const colour = colours.get(identity ?? "") ?? "scratch";
    const [first = asm.length, last = asm.length] = [indices.get(range.first), indices.get(range.last)];
    for (const [index, { pc }] of asm.slice(first, last + 1).entries()) {
      const left = last - first - index;
      const isNamed = index % NAME_EVERY === 0 && left > 0;
      bars.get(pc)?.push({ range, colour, room: isNamed ? Math.min(left, NAME_EVERY) : undefined });
    }
  }
  return { places: all.slice(0, MOST_LANES), leftOut: Math.max(0, all.length - MOST_LANES), bars };
}

function Legend({ lanes: { leftOut } }: { lanes: Lanes }) {
  return (
    <p class="legend">
      <Prose
        linked
        text="A bar is a live range: a register, or a stack slot such as -12, holds a value that is still needed. A line across is a deopt point, with a dot on each value that the deopt table reads."
      />
      {leftOut > 0 && ` There is no room for ${count(leftOut, "more slot")}.`}
    </p>
  );
}

function Header({ lanes: { places } }: { lanes: Lanes }) {
  return (
    <span class="lanes" style={{ "--lanes": places.length }}>
      {places.map((place) => (
        <span key={place} title={place}>
          <b>{place.replace(/\[ebp|\]/g, "")}</b>
        </span>
      ))}
    </span>
  );
}

/** One row's slice of all lanes. A row between two instructions shows what the second one finds. */
function Crossing({
  lanes,
  pc,
  isBetween,
  point,
}: {
  lanes: Lanes;
  pc: number;
  isBetween: boolean;
  point?: Point;
}) {
  const starts = ({ range }: Bar) => range.written && range.first === pc;
  const bars = (lanes.bars.get(pc) ?? []).filter((bar) => !isBetween || !starts(bar));
  const rows = point
    ? [...point.frames.flatMap(({ values }) => values), ...point.objects.flatMap(({ fields }) => fields)]
    : [];
  const held = bars.filter((bar) => !starts(bar)).map(({ range }) => `${range.place} holds ${nameOf(range)}`);
  // The exits at the end of the code belong to points too, but nothing is drawn there.
  const crosses = point && (bars.length > 0 || pc <= point.pc);
  return (
    <span
      class={classes("lanes", crosses && "crossed", crosses && point.fired > 0 && "fired")}
      style={{ "--lanes": lanes.places.length }}
      role="img"
      aria-label={held.join(", ") || "no live value"}
    >
      {lanes.places.map((place) => {
        const here = bars.filter(({ range }) => range.place === place);
        const readers = here.length > 0 ? rows.filter(({ location }) => location === place) : [];
        return (
          <span key={place} data-place={place}>
            {here.map((bar) => (
              <Slice
                key={bar.range.first}
                bar={isBetween ? { ...bar, room: undefined } : bar}
                pc={isBetween ? -1 : pc}
              />
            ))}
            {readers.length > 0 && (
              <i title={`The deopt table finds ${readers.map(({ name }) => name).join(", ")} in ${place}`} />
            )}
          </span>
        );
      })}
    </span>
  );
}

function Slice({ bar: { range, room, colour }, pc }: { bar: Bar; pc: number }) {
  const [starts, ends] = [range.written && range.first === pc, range.released && range.last === pc];
  const explain = (event: MouseEvent) => {
    event.stopPropagation();
    litValue.value = range.value;
    explained.value = { name: range.place, explanation: explanationOf(range) };
  };
  const leave = () => {
    litValue.value = null;
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the row's label says the same to a keyboard
    <span
      class={classes(
        "bar",
        colour,
        starts && "starts",
        ends && "ends",
        range.value !== null && range.value === litValue.value && "lit-value",
      )}
      onMouseMove={explain}
      onMouseLeave={leave}
    >
      {room !== undefined && (
        <span class={classes("bar-name", nameOf(range).length === 1 && "letter")} style={{ "--rows": room }}>
          <b>{nameOf(range)}</b>
        </span>
      )}
    </span>
  );
}

function isConstant({ operator }: LiveRange): boolean {
  return Boolean(operator?.endsWith("Constant"));
}

function nameOf(range: LiveRange): string {
  return range.name ?? (isConstant(range) ? "const" : (range.value ?? "temp"));
}

function explanationOf({ name, value, operator, place }: LiveRange): string {
  if (!value) return "holds a temporary value, which one operation needs while it works.";
  const what = `${code(value)} in the IR, made by ${code(operator ?? "")}`;
  const spilled = REGISTERS.includes(place)
    ? ""
    : " It is on the stack because the registers ran out, or a call would overwrite them.";
  return `holds ${name ? `${code(name)} (${what})` : what}.${spilled}`;
}

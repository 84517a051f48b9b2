import type { Deopt, Point } from "bailout";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Prose } from "../../parts/Prose.tsx";
import { classes } from "../../text.ts";
import { type FrameRow, isWrong, sectionsOf } from "../frames.ts";
import { Drawing, useLayout } from "./Drawing.tsx";
import { closing, narrate, opening } from "./narration.ts";

/** Long enough to read a caption. */
const STEP_MILLISECONDS = 3500;

interface Props {
  point: Point;
  /** Without one, the picture shows what the table would do. */
  deopt?: Deopt;
  autoPlay?: boolean;
}

/** The picture of a deopt, which plays and steps. At rest it shows the end, or else a value that came out wrong. */
export function DeoptPicture(props: Props) {
  const { point, deopt } = props;
  // The check hands over the same deopt anew, which must not interrupt the reader unless it found something.
  const failed =
    deopt?.frames.some(({ values }) => values.some(({ check }) => check === "mismatch")) ?? false;
  return <Player key={[point.pc, point.line, point.reason, deopt?.tick, failed].join()} {...props} />;
}

/** Where the reader is: at the start, at the end, or at the row with this `order`. */
interface Position {
  at: number | "start" | "end";
  /** Picking a row leaves the later ones filled in. */
  picked?: boolean;
}

function Player({ point, deopt, autoPlay = false }: Props) {
  const sections = useMemo(() => sectionsOf(point, deopt), [point, deopt]);
  const { layout, unfold } = useLayout(sections);
  const values = layout.values.toSorted((a, b) => a.row.order - b.row.order);
  const steps: Position["at"][] = ["start", ...values.map(({ row }) => row.order), "end"];
  const last = steps.length - 1;

  const [playing, setPlaying] = useState(() => autoPlay && !matchMedia("(prefers-reduced-motion)").matches);
  const [chosen, choose] = useState<Position | undefined>(playing ? { at: "start" } : undefined);
  const [touched, setTouched] = useState(false);
  const { at, picked } = chosen ?? {
    at: values.find(({ row }) => isWrong(row))?.row.order ?? "end",
    picked: true,
  };
  const index = Math.max(0, steps.indexOf(at));
  const current = values[index - 1];
  const go = (target: number, play = false) => {
    choose({ at: steps[Math.max(0, Math.min(target, last))] ?? "end" });
    setPlaying(play && target < last);
  };
  const step = (target: number, play = false) => {
    setTouched(true);
    go(target, play);
  };
  const pick = ({ order }: FrameRow) => {
    choose({ at: order, picked: true });
    setPlaying(false);
  };
  useEffect(() => {
    if (!playing) return;
    const timer = setTimeout(() => go(index + 1, true), STEP_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [playing, index]);

  // At rest the picture shows the end, and the way forward is to begin.
  const next = !chosen && index === last ? 0 : index + 1;
  const onKeyDown = (event: KeyboardEvent) => {
    const target = { ArrowLeft: index - 1, ArrowRight: next, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    step(target);
  };
  const first = point.kind === "eager" ? "guard fails" : "call ends";
  const stage = current ? `rebuild ${index} of ${values.length}` : index === 0 ? first : "resume";
  const caption = current
    ? narrate(current.row, current.section)
    : (index === 0 ? opening : closing)(point, deopt);
  return (
    <section class="deopt-picture" aria-label="Picture of the deopt" onKeyDown={onKeyDown}>
      <Drawing
        point={point}
        fired={Boolean(deopt)}
        layout={layout}
        unfold={unfold}
        current={current?.row}
        rebuilt={picked || at === "end" ? Infinity : at === "start" ? 0 : at + 1}
        follows={touched}
        onPick={pick}
      />
      <div class={classes("player", !chosen && "at-rest")}>
        <p class="narration" aria-live={playing ? "off" : "polite"}>
          <Prose linked={!playing} text={caption} />
        </p>
        <div class="transport no-print">
          <button
            type="button"
            aria-label="Previous value"
            aria-disabled={index === 0}
            onClick={() => step(index - 1)}
          >
            ‹
          </button>
          <button
            type="button"
            class="primary"
            onClick={() =>
              playing ? setPlaying(false) : step(picked || index === last ? 0 : index + 1, true)
            }
          >
            {playing ? "Pause" : "Play"}
          </button>
          <button
            type="button"
            aria-label="Next value"
            aria-disabled={next > last}
            onClick={() => step(next)}
          >
            ›
          </button>
          <input
            type="range"
            aria-label="Progress of the deopt"
            aria-valuetext={stage}
            min={0}
            max={last}
            value={index}
            onInput={({ currentTarget }) => step(currentTarget.valueAsNumber)}
          />
          <span class="stage">{stage}</span>
        </div>
      </div>
    </section>
  );
}

import type { Deopt, Point, Report, Trace } from "bailout";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { inScript, pinned } from "../../state/linking.ts";
import { show, stepThrough, view } from "../../state/view.ts";
import { instructionOf } from "../Assembly.tsx";
import type { Shown } from "../pickers.tsx";
import { InstructionStep, ValueStep } from "./Moment.tsx";
import { nextBytecode, STAGES, storyOf } from "./moments.ts";

/** Plays one deopt forward and back, from the engine's recording of it. */
export function Stepper(props: Shown & { trace: Trace; point: Point; deopt: Deopt }) {
  const { report, compilation, trace, point, deopt } = props;
  const story = useMemo(
    () => storyOf(trace, point, deopt, compilation.asm[instructionOf(compilation, point)]?.pc),
    [compilation, trace, point, deopt],
  );
  const last = story.moments.length - 1;
  const clamp = (index: number) => Math.max(0, Math.min(index, last));
  const position = clamp(story.origin + (view.value.step ?? 0));
  const moment = story.moments[position];
  const go = (index: number) => show({ step: clamp(index) - story.origin });

  // The button that led here is gone, and the focus with it.
  const forward = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const lost = document.hasFocus() && document.activeElement === document.body;
    if (lost) forward.current?.focus({ preventScroll: true });
  }, []);
  const range = moment?.stage === "value" ? point : moment?.step.range;
  useLayoutEffect(() => {
    pinned.value = inScript(range) ? range : undefined;
  }, [range]);

  // A disabled button would drop the focus at either end.
  const moves = (target: number) => ({
    "aria-disabled": clamp(target) === position,
    onClick: () => go(target),
  });
  const isPoint = story.reachesPoint && position === story.origin;
  return (
    <>
      <div class="toolbar controls">
        <button type="button" title="Back by a bytecode" {...moves(nextBytecode(story, position, -1))}>
          « Bytecode
        </button>
        <button type="button" {...moves(position - 1)}>
          ‹ Back
        </button>
        <button type="button" class="primary" ref={forward} {...moves(position + 1)}>
          Forward ›
        </button>
        <button type="button" title="Forward by a bytecode" {...moves(nextBytecode(story, position, 1))}>
          Bytecode »
        </button>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={last}
          value={position}
          onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
        />
        <StopStepping />
      </div>
      <ol class="stages">
        {Object.entries(STAGES).map(([stage, label]) => {
          const start =
            stage === "before" ? story.origin : story.moments.findIndex((other) => other.stage === stage);
          return (
            <li key={stage} aria-current={stage === moment?.stage ? "step" : undefined}>
              <button type="button" class="term" disabled={start < 0} onClick={() => go(start)}>
                {label}
              </button>
            </li>
          );
        })}
      </ol>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="document" aria-label="This step" tabIndex={0}>
        {moment?.stage === "value" && <ValueStep trace={trace} moment={moment} />}
        {moment && moment.stage !== "value" && (
          <InstructionStep {...props} moment={moment} isPoint={isPoint} />
        )}
        <div class="buttons">
          <Jump report={report} index={trace.deopt - 1} label="← Previous deopt" />
          <Jump report={report} index={trace.deopt + 1} label="Next deopt →" />
        </div>
      </section>
    </>
  );
}

export function StopStepping() {
  const stop = () => {
    pinned.value = undefined;
    show({ step: undefined });
  };
  return (
    <button type="button" onClick={stop}>
      Done
    </button>
  );
}

function Jump({ report, index, label }: { report: Report; index: number; label: string }) {
  const deopt = report.deopts[index];
  if (!deopt) return null;
  return (
    <button type="button" onClick={() => stepThrough(deopt, index)}>
      {label}
    </button>
  );
}

import { limits } from "virtual:engine-facts";
import type { Deopt, Point, Trace } from "bailout";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { inScript, pin } from "../../state/linking.ts";
import { show, stepThrough, view } from "../../state/view.ts";
import { passFocusTo, useInheritedFocus } from "../focus.ts";
import { DeoptPager, type Shown } from "../pickers.tsx";
import { useKeys } from "./keys.ts";
import { InstructionStep, ValueStep } from "./Moment.tsx";
import { nextBytecode, STAGES, type Story, storyOf } from "./moments.ts";

/** Plays one deopt forward and back, from the engine's recording of it. */
export function Stepper(props: Shown & { trace: Trace; point: Point; deopt: Deopt }) {
  const { report, compilation, trace, point, deopt } = props;
  const story = useMemo(
    () => storyOf(trace, point, deopt, compilation.asm),
    [compilation, trace, point, deopt],
  );
  const last = story.moments.length - 1;
  const clamp = (index: number) => Math.max(0, Math.min(index, last));
  const position = clamp(story.origin + (view.value.step ?? 0));
  const moment = story.moments[position];
  const go = (index: number) => show({ step: clamp(index) - story.origin });

  const forward = useInheritedFocus("forward");
  useKeys(({ key, shiftKey }) => {
    const by = (direction: 1 | -1) =>
      shiftKey ? nextBytecode(story, position, direction) : position + direction;
    const target = { ArrowLeft: by(-1), ArrowRight: by(1), Home: 0, End: last }[key];
    if (target !== undefined) go(target);
    return target !== undefined;
  });
  const range = moment?.stage === "value" ? point : moment?.step.range;
  useLayoutEffect(() => {
    pin(inScript(range) ? range : undefined);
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
        <button
          type="button"
          title="Back by a bytecode (Shift+Left arrow)"
          {...moves(nextBytecode(story, position, -1))}
        >
          « <span class="unit">Bytecode</span>
        </button>
        <button type="button" title="Left arrow" {...moves(position - 1)}>
          ‹ Back
        </button>
        <button type="button" class="primary" title="Right arrow" {...forward} {...moves(position + 1)}>
          Forward ›
        </button>
        <button
          type="button"
          title="Forward by a bytecode (Shift+Right arrow)"
          {...moves(nextBytecode(story, position, 1))}
        >
          <span class="unit">Bytecode</span> »
        </button>
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={last}
          value={position}
          aria-valuetext={`${position + 1} of ${last + 1}`}
          onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
        />
        <StopStepping />
      </div>
      <div class="stages">
        <ol>
          {Object.entries(STAGES).map(([stage, label], index) => {
            const start =
              stage === "before" ? story.origin : story.moments.findIndex((other) => other.stage === stage);
            return (
              <li key={stage} aria-current={stage === moment?.stage ? "step" : undefined}>
                <button type="button" class="term" disabled={start < 0} onClick={() => go(start)}>
                  <span aria-hidden="true">{index + 1}.</span> <span class="stage-name">{label}</span>
                </button>
              </li>
            );
          })}
        </ol>
        <DeoptPager
          report={report}
          deopt={deopt}
          onChange={(next, index) => {
            passFocusTo("forward");
            stepThrough(next, index);
          }}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="document" aria-label="This step" tabIndex={0}>
        {position === 0 && <RecordEnd side="starts" cut={trace.cutBefore} story={story} />}
        {position === last && <RecordEnd side="ends" cut={trace.cutAfter} story={story} />}
        {moment?.stage === "value" && (
          <ValueStep
            point={point}
            sections={story.sections}
            moment={moment}
            onPick={({ order }) => go(trace.before.length + order)}
          />
        )}
        {moment && moment.stage !== "value" && (
          <InstructionStep {...props} moment={moment} isPoint={isPoint} />
        )}
      </section>
    </>
  );
}

export function StopStepping() {
  const stop = () => {
    passFocusTo("step-through");
    pin(undefined);
    show({ step: undefined });
  };
  useKeys(({ key }) => {
    if (key === "Escape") stop();
    return key === "Escape";
  });
  return (
    <button type="button" title="Escape" onClick={stop}>
      Done
    </button>
  );
}

/** Says why there is no step beyond this one, and records more if there is more. */
function RecordEnd({ side, cut, story }: { side: "starts" | "ends"; cut: boolean; story: Story }) {
  const { reach = 1, step } = view.value;
  if (!cut) return <p class="callout">The program {side} here.</p>;
  // Steps count from the call, so they shift if the longer record is the first to hold that.
  const further = () => {
    passFocusTo("forward");
    show({ reach: reach * 4, step: story.reachesPoint ? step : 0 });
  };
  return (
    <p class="callout">
      The record of this deopt {side} here{reach < limits.stepReach ? ". " : ", and is as long as it can be."}
      {reach < limits.stepReach && (
        <button type="button" class="link" onClick={further}>
          Record four times as much
        </button>
      )}
    </p>
  );
}

import type { Deopt, Point, Report, Step, Trace } from "bailout";
import type { ComponentChildren } from "preact";
import { Prose } from "../../parts/Prose.tsx";
import { explains, firstTerm } from "../../state/glossary.ts";
import { inScript } from "../../state/linking.ts";
import { lineOf } from "../../state/places.ts";
import { classes, code, count } from "../../text.ts";
import { Instruction } from "../Assembly.tsx";
import { absence, type FrameRow, type Section } from "../frames.ts";
import { Drawing, useLayout } from "../picture/Drawing.tsx";
import { narrate } from "../picture/narration.ts";
import { quote } from "../quote.ts";
import { Machine } from "./Machine.tsx";
import type { InstructionMoment, ValueMoment } from "./moments.ts";

const LINES_AROUND = 2;

interface InstructionProps {
  report: Report;
  trace: Trace;
  point: Point;
  deopt: Deopt;
  moment: InstructionMoment;
  /** Whether this is the guard or the call of the deopt point. */
  isPoint: boolean;
}

export function InstructionStep(props: InstructionProps) {
  const { report, moment } = props;
  const { step, previous } = moment;
  const name = report.functions.find(({ id }) => id === step.functionId)?.name ?? "a built-in";
  return (
    <>
      <h2 class="headline">
        {step.inlined ?? name}
        {step.range && `, ${lineOf(step.range)}`}
        {inScript(step.range) && <code class="quote">{quote(step.range)}</code>}
        {step.inlined && <span class="tag">inlined into {name}</span>}
        <span class="tag">
          {step.compilation === null ? "interpreter" : `x86, compilation ${step.compilation}`}
        </span>
      </h2>
      <Excerpt report={report} step={step} />
      <p class="caption" aria-live="polite">
        <Prose text={captionOf(props)} />
      </p>
      <Machine step={step} previous={previous} />
    </>
  );
}

function captionOf({ trace, point, deopt, moment: { step }, isPoint }: InstructionProps): string {
  const lazy = point.kind === "lazy";
  if (step === trace.before.at(-1)) {
    const arrival = lazy ? "The call has returned to this exit instead of into the code. " : "";
    const forcing = deopt.forced ? "The guard was made to fail, which leads here. " : "";
    return `${arrival}${forcing}**The exit calls the deoptimizer,** which rebuilds the variables from the deopt table, these registers and this stack.`;
  }
  if (step === trace.after[0]) {
    const frames = count(point.frames.length, "interpreter frame");
    return `**The interpreter resumes here.** The x86 frame has been replaced by ${frames}.`;
  }
  if (isPoint && lazy)
    return "**During this call the code is thrown away,** so the call will return to an exit instead.";
  if (isPoint && deopt.forced)
    return `**This jump fails the guard on purpose,** as if for \`${deopt.reason}\`.`;
  if (isPoint) return `**This is the guard, and it is about to fail.** ${deopt.summary}`;
  const term = firstTerm(step.compilation === null ? "opcode" : "mnemonic", step.text);
  return term ? `\`${term.name}\`: ${term.explanation}` : "";
}

/** The step's instruction among its neighbours in the listing. */
function Excerpt({ report, step }: { report: Report; step: Step }) {
  const asm = report.compilations[step.compilation ?? -1]?.asm;
  const bytecode = report.functions.find(({ id }) => id === step.functionId)?.bytecode ?? [];
  const lines: { position: number; text: string; content: ComponentChildren }[] = asm
    ? asm.map((line) => ({ position: line.pc, text: line.text, content: <Instruction line={line} /> }))
    : bytecode.map(({ offset, text }) => ({
        position: offset,
        text,
        content: <span>{`${String(offset).padStart(4)}  ${text}`}</span>,
      }));
  const index = lines.findIndex(({ position }) => position === step.position);
  const length = 2 * LINES_AROUND + 1;
  const start = Math.max(0, Math.min(index - LINES_AROUND, lines.length - length));
  const shown =
    index < 0
      ? [{ position: step.position, text: step.text, content: <span>{step.text}</span> }]
      : lines.slice(start, start + length);
  return (
    <div class="excerpt steady">
      {shown.map(({ position, text, content }) => (
        <div
          key={position}
          class={classes("row", position === step.position && "current")}
          {...explains(asm ? "mnemonic" : "opcode", text)}
        >
          <span class="sign">{position === step.position && "→"}</span>
          {content}
        </div>
      ))}
    </div>
  );
}

export function ValueStep(props: {
  point: Point;
  sections: Section[];
  moment: ValueMoment;
  onPick: (row: FrameRow) => void;
}) {
  const { point, sections, moment, onPick } = props;
  const { section, row } = moment;
  const slot =
    row.rebuilt?.slot && !absence(row)
      ? ` The interpreter keeps it in its slot ${code(row.rebuilt.slot)}.`
      : "";
  const drawn = useLayout(sections, row);
  return (
    <>
      <h2 class="headline">
        <Prose text={section.title} />
      </h2>
      <div class="deopt-picture">
        <Drawing
          {...drawn}
          point={point}
          fired
          current={row}
          rebuilt={row.order + 1}
          follows
          onPick={onPick}
        />
        <div class="player">
          <p class="narration" aria-live="polite">
            <Prose text={narrate(row, section) + slot} />
          </p>
        </div>
      </div>
    </>
  );
}

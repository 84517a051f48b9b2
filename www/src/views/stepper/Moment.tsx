import type { Deopt, Point, Report, SourceRange, Step, Trace } from "bailout";
import type { ComponentChildren } from "preact";
import { Prose } from "../../parts/Prose.tsx";
import { explains, firstTerm, lookUp } from "../../state/glossary.ts";
import { inScript } from "../../state/linking.ts";
import { filesOfRun, lineOf } from "../../state/places.ts";
import { classes, count } from "../../text.ts";
import { Instruction } from "../Assembly.tsx";
import { absence } from "../frames.ts";
import { Machine } from "./Machine.tsx";
import type { InstructionMoment, ValueMoment } from "./moments.ts";

const LINES_AROUND = 2;
const MAX_QUOTED = 24;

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
        {name}
        {step.range && `, ${lineOf(step.range)}`}
        {inScript(step.range) && <code class="quote">{quote(step.range)}</code>}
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

/** On a phone the source is out of sight. */
function quote({ file, line, column, endLine, endColumn }: SourceRange): string {
  const lines = filesOfRun.value[file ?? -1]?.text.split(/\r\n?|\n/, line) ?? [];
  const text = lines[line - 1]?.slice(column - 1, endLine === line ? endColumn - 1 : undefined) ?? "";
  return text.length > MAX_QUOTED || endLine > line ? `${text.slice(0, MAX_QUOTED)}…` : text;
}

function captionOf({ trace, point, deopt, moment: { step }, isPoint }: InstructionProps): string {
  const lazy = point.kind === "lazy";
  if (step === trace.before.at(-1)) {
    const arrival = lazy ? "The call has returned to this exit instead of into the code. " : "";
    const forcing = deopt.forced ? "The guard was made to fail, which leads here. " : "";
    return `${arrival}${forcing}**The exit calls the deoptimizer,** which sees only the table, these registers and this stack.`;
  }
  if (step === trace.after[0]) {
    const frames = count(point.frames.length, "interpreter frame");
    return `**The interpreter resumes here.** The x86 frame has been replaced by ${frames}.`;
  }
  if (isPoint && lazy)
    return "**During this call the code is invalidated,** and its return address is redirected.";
  if (isPoint && deopt.forced)
    return `**This jump fails the guard on purpose,** as if for \`${deopt.reason}\`.`;
  if (isPoint) return `**This is the guard, and it is about to fail:** \`${deopt.reason}\`.`;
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

function named(slot: string | null | undefined, name: string): string {
  return slot && slot !== name ? `${slot} (${name})` : name;
}

export function ValueStep({ trace, moment: { section, row } }: { trace: Trace; moment: ValueMoment }) {
  const { entry, rebuilt } = row;
  const missing = absence(row);
  const exit = trace.before.at(-1);
  const stages = {
    "Table entry": missing ? entry.location : `${entry.location}, ${entry.type}`,
    "Raw bits": rebuilt?.bits || "none to read",
    "JavaScript value": missing ? "none" : rebuilt?.value,
    [rebuilt?.slot ? "Interpreter slot" : "Stored into"]: named(rebuilt?.slot, entry.name),
  };
  const caption = rebuilt?.bits
    ? `\`${entry.type}\`: ${lookUp("machine-type", entry.type)?.explanation ?? ""}`
    : `The table alone says what this is: ${missing ?? entry.location}.`;
  return (
    <>
      <h2 class="headline">
        <Prose text={section.title} />
      </h2>
      <dl class="pipeline steady">
        {Object.entries(stages).map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      <p class="caption" aria-live="polite">
        <Prose text={`Value ${section.rows.indexOf(row) + 1} of ${section.rows.length}. ${caption}`} />
        {rebuilt?.check === "mismatch" && (
          <strong class="check mismatch"> ✗ It should be {rebuilt.expected}.</strong>
        )}
      </p>
      {exit && <Machine step={exit} reading={entry.location} />}
    </>
  );
}

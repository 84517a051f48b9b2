import type { Deopt, Point } from "bailout";
import { CopyButton } from "../parts/CopyButton.tsx";
import { Explained } from "../parts/Explained.tsx";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { explains } from "../state/glossary.ts";
import { lineOf } from "../state/places.ts";
import { force, options, setOptions } from "../state/program.ts";
import { selection } from "../state/selection.ts";
import { markOf } from "../state/v8.ts";
import { jumpTo, stepThrough } from "../state/view.ts";
import { classes, sentence } from "../text.ts";
import { Instruction, instructionOf } from "./Assembly.tsx";
import { CompilationFacts } from "./CompilationFacts.tsx";
import { FrameTable } from "./FrameTable.tsx";
import { sectionsOf, toMarkdown } from "./frames.ts";
import { DeoptPager, type Shown } from "./pickers.tsx";
import { ShapeComparison } from "./Shapes.tsx";

const INSTRUCTIONS_BEFORE_GUARD = 2;

export function DeoptTable(shown: Shown) {
  const { point, deopt } = selection.value;
  return (
    <div class="document">
      {point ? (
        <SelectedPoint {...shown} point={point} deopt={deopt} />
      ) : (
        <>
          <h2 class="headline">{shown.compilation.function} has no deopt points</h2>
          <p>This code makes no guess that could fail, so it never has to return to the interpreter.</p>
        </>
      )}
      <CompilationFacts {...shown} />
    </div>
  );
}

function SelectedPoint({ report, compilation, point, deopt }: Shown & { point: Point; deopt?: Deopt }) {
  const name = point.frames.findLast(({ builtin }) => !builtin)?.function ?? compilation.function;
  const reason = deopt?.reason ?? point.reason;
  const sections = sectionsOf(point, deopt);
  const headline = `#${point.id} ${reason} · ${point.kind} · ${name}, ${lineOf(point)}`;
  const forced = options.value.force?.some(
    (guard) => guard.compilation === compilation.id && guard.point === point.id,
  );
  const invalidation = deopt?.invalidation ?? compilation.invalidation;
  const owner = report.functions.find(({ id }) => id === compilation.functionId);
  return (
    <>
      <div class="section-head">
        <h2 class="headline">
          #{point.id} <Explained topic="reason" name={reason} /> ·{" "}
          <Explained topic="deopt-kind" name={point.kind} /> · {name}, {lineOf(point)}
          {!deopt && <span class="tag">{point.fired > 0 ? "fired, not recorded" : "never fired"}</span>}
          {deopt?.forced && <span class="tag">forced</span>}
          {markOf(deopt) && <span class="tag">{markOf(deopt)}</span>}
        </h2>
        {deopt && (
          <DeoptPager
            report={report}
            deopt={deopt}
            onChange={(next, index) => jumpTo(next.compilation, next.point, index)}
          />
        )}
      </div>
      <p>
        {deopt && (
          <strong>
            <Prose text={`${deopt.summary} `} />
          </strong>
        )}
        <Prose linked text={`${(deopt ?? point).explanation} ${deopt?.advice ?? ""}`} />
      </p>
      {invalidation && (
        <p class="callout">
          <strong>This code was invalidated</strong>
          {invalidation.range && (
            <>
              {" on "}
              <LineLink range={invalidation.range} />
            </>
          )}
          : <Prose text={invalidation.text} />
        </p>
      )}
      {owner?.stoppedSpeculating && (
        <p class="callout">
          <Prose text={`**\`${owner.name}\` stopped speculating.** ${sentence(owner.why)}`} />
        </p>
      )}
      {forced && !deopt && (
        <p class="callout">This guard is never reached in this run, so it cannot be forced to fail.</p>
      )}
      {deopt && <ShapeComparison report={report} deopt={deopt} />}
      {sections.map((section, index) => (
        <FrameTable key={index} section={section} fired={Boolean(deopt)} />
      ))}
      <Guard compilation={compilation} point={point} />
      <div class="buttons">
        {deopt && (
          <button type="button" onClick={() => stepThrough(deopt, report.deopts.indexOf(deopt))}>
            Step through this deopt
          </button>
        )}
        {forced && (
          <button type="button" onClick={() => setOptions({})}>
            Stop forcing it
          </button>
        )}
        {!forced && point.kind === "eager" && point.fired === 0 && (
          <button type="button" onClick={() => force({ compilation: compilation.id, point: point.id })}>
            What if it failed?
          </button>
        )}
        <CopyButton label="Copy as Markdown" text={() => toMarkdown(headline, sections, Boolean(deopt))} />
      </div>
    </>
  );
}

function Guard({ compilation, point }: Pick<Shown, "compilation"> & { point: Point }) {
  const { asm } = compilation;
  const index = instructionOf(compilation, point);
  if (index < 0) return null;
  return (
    <>
      <h3>{point.kind === "eager" ? "The guard" : "The call"}</h3>
      <div class="excerpt">
        {asm.slice(Math.max(0, index - INSTRUCTIONS_BEFORE_GUARD), index + 1).map((line) => (
          <div
            key={line.pc}
            class={classes("row", line === asm[index] && "guard")}
            {...explains("mnemonic", line.text)}
          >
            <Instruction line={line} />
          </div>
        ))}
      </div>
    </>
  );
}

import { signal } from "@preact/signals";
import type { Deopt, Invalidation, Point } from "bailout";
import { Choice } from "../parts/Choice.tsx";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { explains } from "../state/glossary.ts";
import { selection } from "../state/selection.ts";
import { DEOPT_FORMS, jumpTo, show, view } from "../state/view.ts";
import { classes, count, sentence } from "../text.ts";
import { Instruction, instructionOf } from "./Assembly.tsx";
import { CompilationFacts } from "./CompilationFacts.tsx";
import { DeoptActions, isForced } from "./DeoptActions.tsx";
import { DeoptHeading } from "./DeoptHeading.tsx";
import { DeoptObjects } from "./DeoptObjects.tsx";
import { FrameTable } from "./FrameTable.tsx";
import { sectionsOf } from "./frames.ts";
import { DeoptPager, type Shown } from "./pickers.tsx";
import { DeoptPicture } from "./picture/DeoptPicture.tsx";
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
          <p>
            This code has no guard and makes no call, so it never has to return to the interpreter halfway.
            {shown.compilation.assumptions.length > 0 &&
              " It is thrown away if something that it assumes changes."}
          </p>
        </>
      )}
      <CompilationFacts {...shown} />
    </div>
  );
}

/** The form that the reader last chose holds for the next program too. */
const preferredForm = signal<keyof typeof DEOPT_FORMS>("picture");

function SelectedPoint(props: Shown & { point: Point; deopt?: Deopt }) {
  const { report, compilation, point, deopt } = props;
  const form = view.value.frames ?? preferredForm.value;
  const chooseForm = (frames: typeof form) => {
    preferredForm.value = frames;
    show({ frames });
  };
  const owner = report.functions.find(({ id }) => id === compilation.functionId);
  return (
    <>
      <div class="section-head">
        <DeoptHeading point={point} deopt={deopt} />
        {deopt ? (
          <DeoptPager report={report} deopt={deopt} onChange={goTo} />
        ) : (
          <FirstDeoptLink report={report} />
        )}
      </div>
      <p>
        <Prose linked text={`${(deopt ?? point).explanation} ${deopt?.advice ?? ""}`} />
      </p>
      <InvalidationNote by={deopt?.invalidation ?? compilation.invalidation} />
      {owner?.stoppedSpeculating && (
        <p class="callout">
          <Prose linked text={`**\`${owner.name}\` stopped speculating.** ${sentence(owner.why)}`} />
        </p>
      )}
      {isForced(compilation.id, point.id) && !deopt && (
        <p class="callout">This guard is never reached in this run, so it cannot be forced to fail.</p>
      )}
      {deopt && <ShapeComparison report={report} deopt={deopt} />}
      <div class="buttons">
        <Choice label="Show the frames as" choices={DEOPT_FORMS} value={form} onChange={chooseForm} />
        <DeoptActions {...props} />
      </div>
      {form === "picture" ? (
        <DeoptPicture point={point} deopt={deopt} />
      ) : (
        sectionsOf(point, deopt).map((section, index) => (
          <FrameTable key={index} section={section} fired={Boolean(deopt)} />
        ))
      )}
      <Guard compilation={compilation} point={point} />
      {deopt && <DeoptObjects report={report} deopt={deopt} />}
    </>
  );
}

function goTo({ compilation, point }: Deopt, index: number) {
  jumpTo(compilation, point, index);
}

function FirstDeoptLink({ report: { deopts } }: Pick<Shown, "report">) {
  const [first] = deopts;
  if (!first) return null;
  return (
    <button type="button" class="link" onClick={() => goTo(first, 0)}>
      Show the run's {deopts.length > 1 ? count(deopts.length, "deopt") : "deopt"}
    </button>
  );
}

function InvalidationNote({ by }: { by: Invalidation | null }) {
  if (!by) return null;
  return (
    <p class="callout">
      <strong>This code was invalidated</strong>
      {by.range && " on "}
      {by.range && <LineLink range={by.range} />}: <Prose text={by.text} />. So it was thrown away.
    </p>
  );
}

function Guard({ compilation, point }: Pick<Shown, "compilation"> & { point: Point }) {
  const { asm } = compilation;
  const index = instructionOf(compilation, point);
  if (index < 0) return null;
  return (
    <>
      <h3>{point.kind === "eager" ? "The guard in the machine code" : "The call in the machine code"}</h3>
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

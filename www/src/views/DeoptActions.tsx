import { batch } from "@preact/signals";
import type { Deopt, Point } from "bailout";
import { CopyButton } from "../parts/CopyButton.tsx";
import { withPosition } from "../state/positions.ts";
import { force, options, setOptions } from "../state/program.ts";
import { selectPoint, stepThrough } from "../state/view.ts";
import { whereIs } from "./DeoptHeading.tsx";
import { passFocusTo, useInheritedFocus } from "./focus.ts";
import { sectionsOf, toMarkdown } from "./frames.ts";
import type { Shown } from "./pickers.tsx";

export function isForced(compilation: number, point: number): boolean {
  return Boolean(
    options.value.force?.some((guard) => guard.compilation === compilation && guard.point === point),
  );
}

/** The buttons for what can be done with a deopt point. */
export function DeoptActions({ report, compilation, point, deopt }: Shown & { point: Point; deopt?: Deopt }) {
  const [stepButton, forceButton] = [useInheritedFocus("step-through"), useInheritedFocus("force")];
  const forced = isForced(compilation.id, point.id);
  const step = (deopt: Deopt) => {
    passFocusTo("forward");
    stepThrough(deopt, report.deopts.indexOf(deopt));
  };
  const toggleForcing = () => {
    passFocusTo("force");
    if (!forced) return force(withPosition(report, { compilation: compilation.id, point: point.id }));
    // The run is the same up to this compilation, so its ids still hold.
    batch(() => {
      setOptions({});
      selectPoint(compilation.id, point.id);
    });
  };
  const markdown = () => {
    const headline = `#${point.id} ${deopt?.reason ?? point.reason} · ${point.kind} · ${whereIs(point)}`;
    return toMarkdown(headline, sectionsOf(point, deopt), Boolean(deopt));
  };
  return (
    <>
      {deopt && (
        <button type="button" {...stepButton} onClick={() => step(deopt)}>
          Step through this deopt
        </button>
      )}
      {(forced || (point.kind === "eager" && point.fired === 0)) && (
        <button key="force" type="button" {...forceButton} onClick={toggleForcing}>
          {forced ? "Stop forcing it" : "What if it failed?"}
        </button>
      )}
      <CopyButton label="Copy as Markdown" text={markdown} />
    </>
  );
}

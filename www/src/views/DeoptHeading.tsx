import type { Deopt, Point } from "bailout";
import { Explained } from "../parts/Explained.tsx";
import { Prose } from "../parts/Prose.tsx";
import { lineOf } from "../state/places.ts";
import { markOf } from "../state/v8.ts";
import { code } from "../text.ts";
import { quote } from "./quote.ts";

interface Props {
  point: Point;
  deopt?: Deopt;
}

/** What happened in plain words, and under that the names that a V8 log would have for it. */
export function DeoptHeading({ point, deopt }: Props) {
  const lead =
    point.kind === "lazy" ? "Reason:" : point.fired > 0 ? "V8 calls this" : "If it failed, V8 would say";
  return (
    <h2 class="headline deopt-heading">
      <Prose text={plainly({ point, deopt })} />{" "}
      <span class="terms">
        {lead} <Explained topic="reason" name={deopt?.reason ?? point.reason} className="reason" /> ·{" "}
        <Explained topic="deopt-kind" name={point.kind} /> · {whereIs(point)} · point #{point.id}
        {!deopt && <span class="tag">{point.fired > 0 ? "fired, not recorded" : "never fired"}</span>}
        {deopt?.forced && <span class="tag">forced</span>}
        {markOf(deopt) && <span class="tag">{markOf(deopt)}</span>}
      </span>
    </h2>
  );
}

export function whereIs(point: Point): string {
  const frame = point.frames.findLast(({ builtin }) => !builtin) ?? point.frames[0];
  return `${frame?.function}, ${lineOf(point)}`;
}

function plainly({ point, deopt }: Props): string {
  const text = quote(point);
  if (deopt) {
    const isVague = text && point.kind === "eager" && !deopt.summary.includes("`");
    return isVague ? `${code(text)}: ${deopt.summary}` : deopt.summary;
  }
  const subject = text ? code(text) : "this step";
  if (point.fired > 0) return `The optimized code gave up at ${subject}.`;
  if (point.kind === "lazy") return `The code can be left after ${subject}, but never had to be.`;
  if (point.condition?.kind === "unreached") return `The compiler left out ${subject}, which had never run.`;
  return `A guard checks a bet at ${subject}. It never failed in this run.`;
}

import type { Before, Profile, Report } from "bailout";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Prose } from "../../parts/Prose.tsx";
import { useFirst } from "../../parts/useFirst.tsx";
import { forgetBefore, swapWithBefore, useReportOf } from "../../state/before.ts";
import { amount, percent } from "../../state/cost.ts";
import { unpack } from "../../state/files.ts";
import { files, options } from "../../state/program.ts";
import { result } from "../../state/run.ts";
import { count, sentence, shortReason, times, withCommas } from "../../text.ts";
import { CostBar } from "./CostBar.tsx";
import { type Change, changedLines, changedOptions, deoptChanges, findingChanges } from "./differences.ts";

/** A finding whose cost changes by less than this share is not worth a row. */
const NOTABLE_CHANGE = 0.2;

interface Props {
  program: Before;
  report: Report;
  profile: Profile;
}

/** This run beside that of the program that was kept. */
export function BeforeAndAfter({ program, report, profile }: Props) {
  const { report: earlier, failure } = useReportOf(program);
  const edits = useEdits(program);
  const isUnchanged = edits.lines?.length === 0 && edits.settings.length === 0;
  const problem = failure ?? earlier?.error?.message;
  return (
    <section class="before-and-after" aria-label="Before and after">
      {!earlier?.profile ? (
        <p>
          {problem ? `The earlier version did not run. ${sentence(problem)}` : "Running the earlier version…"}
        </p>
      ) : isUnchanged ? (
        <>
          <p>
            <strong>This run is kept.</strong> Now change the program or the options, and see what that gains.
          </p>
          <CostBar parts={profile.parts} total={profile.cost} />
        </>
      ) : (
        <>
          <Verdict before={earlier} after={report} />
          <Bars before={earlier.profile} after={profile} />
          <Changes before={earlier} after={report} />
        </>
      )}
      {!isUnchanged && <Edits {...edits} />}
      <div class="buttons">
        {!isUnchanged && (
          <button
            type="button"
            title="Bring the earlier version back, and keep this one as before"
            onClick={swapWithBefore}
          >
            Swap the two
          </button>
        )}
        <button type="button" onClick={forgetBefore}>
          Stop comparing
        </button>
      </div>
    </section>
  );
}

function useEdits(program: Before) {
  const ran = result.value?.files ?? files.value;
  return useMemo(() => {
    const [earlierFiles, earlierOptions] = unpack(program);
    return {
      lines: changedLines(earlierFiles, ran),
      settings: changedOptions(earlierOptions, options.value),
    };
  }, [program, ran, result.value?.options]);
}

interface Sides<Side> {
  before: Side;
  after: Side;
}

function Verdict({ before, after }: Sides<Report>) {
  const [old = 0, current = 0] = [before.profile?.cost, after.profile?.cost];
  const doubt = doubtAbout(before, after);
  const tone = doubt || Math.abs(current - old) < 0.05 * old ? "same" : current < old ? "better" : "worse";
  return (
    <p>
      <strong class={`gain ${tone}`}>{describeGain(old, current)}</strong> {doubt ?? "It prints the same."}
    </p>
  );
}

function describeGain(before: number, after: number): string {
  const factor = (ratio: number) => withCommas(Number(ratio.toPrecision(2)));
  if (after === before) return "It costs the same as before.";
  if (before >= 2 * after && after > 0) return `It is ${factor(before / after)} times cheaper than before.`;
  if (after >= 2 * before && before > 0) return `It costs ${factor(after / before)} times as much as before.`;
  return `It costs ${percent(Math.abs(after - before), before)} ${after < before ? "less" : "more"} than before.`;
}

/** Why the two may not have done the same work. */
function doubtAbout(before: Report, after: Report): string | undefined {
  if (result.value?.interim || after.status === "limit") return "But this run did not get to its end.";
  if (before.status === "limit") return "But the earlier run met a limit before its end.";
  if (before.error?.message !== after.error?.message)
    return after.error ? "But this run ended in an error." : "But the earlier run ended in an error.";
  if (before.output !== after.output) return "But it prints something else, so it may not do the same work.";
}

function Bars({ before, after }: Sides<Profile>) {
  const scale = Math.max(before.cost, after.cost);
  return (
    <div class="two-bars">
      {Object.entries({ Before: before, Now: after }).map(([name, { parts, cost }]) => [
        <span key="name">{name}</span>,
        <CostBar key="bar" parts={parts} total={cost} scale={scale} />,
        <strong key="cost">{amount(cost)}</strong>,
      ])}
    </div>
  );
}

function Changes({ before, after }: Sides<Report>) {
  const isNotable = ({ before, after }: Change<unknown>) =>
    Math.abs(after - before) > NOTABLE_CHANGE * Math.max(before, after);
  const rows = [
    ...findingChanges(before, after)
      .filter(isNotable)
      .map((change) => rowOf(change, <Prose text={change.item.title} />, amount)),
    ...deoptChanges(before, after)
      .filter(({ before, after }) => before !== after)
      .map((change) => {
        const { reason, function: name } = change.item;
        return rowOf(change, <Prose text={`The deopt "${shortReason(reason)}" in \`${name}\``} />, times);
      }),
  ];
  const [shown, more] = useFirst(rows, 6);
  if (rows.length === 0) return <p class="muted">No finding or deopt went or came.</p>;
  return (
    <>
      <ul class="changes" aria-label="What went and came">
        {shown}
      </ul>
      {more}
    </>
  );
}

function rowOf({ before, after }: Change<unknown>, name: ComponentChildren, write: (size: number) => string) {
  const word = after === 0 ? "Gone" : before === 0 ? "New" : after < before ? "Less" : "More";
  return (
    <li>
      <strong class={`gain ${after < before ? "better" : "worse"}`}>{word}</strong> <span>{name}</span>{" "}
      <span class="muted">{[before, after].filter(Boolean).map(write).join(" → ")}</span>
    </li>
  );
}

function Edits({ lines, settings }: ReturnType<typeof useEdits>) {
  const [shown, more] = useFirst(lines ?? [], 20);
  const added = lines?.filter(({ added }) => added).length ?? 0;
  const changed = Math.max(added, (lines?.length ?? 0) - added);
  const summary = [lines ? changed > 0 && count(changed, "line") : "most of the program", ...settings];
  if (shown.length === 0) return <p class="muted">What changed: {summary.filter(Boolean).join("; ")}</p>;
  return (
    <details>
      <summary>What changed: {summary.filter(Boolean).join("; ")}</summary>
      <div class="edits">
        {shown.map(({ added, place, text }, index) => (
          <div key={index} class={added ? "added" : "removed"}>
            <span class="muted">
              {added ? "+" : "−"} {place}
            </span>
            <span>{text.trim()}</span>
          </div>
        ))}
      </div>
      {more}
    </details>
  );
}

import type { Report } from "bailout";
import { useMemo } from "preact/hooks";
import { Listing, type Row } from "../parts/Listing.tsx";
import { Prose } from "../parts/Prose.tsx";
import { firstTerm } from "../state/glossary.ts";
import { lineOf } from "../state/places.ts";
import { selectedFunction, selection } from "../state/selection.ts";
import { show } from "../state/view.ts";
import { sentence } from "../text.ts";
import { useFunctionAtPlace } from "./following.tsx";
import { nearby } from "./pickers.tsx";

export function Bytecode({ report }: { report: Report }) {
  const entry = selectedFunction.value;
  useFunctionAtPlace(report, entry);
  const { point, deopt } = selection.value;
  const resumes =
    deopt && point?.frames.findLast(({ functionId }) => functionId === entry?.id)?.bytecodeOffset;
  const rows = useMemo(
    (): Row[] =>
      (entry?.bytecode ?? []).map(({ offset, text, feedback, range }) => ({
        range,
        term: () => firstTerm("opcode", text),
        render: () => (
          <>
            <span class="pc">{offset}</span>
            <span class="operation">{text}</span>
            {offset === resumes && <span class="resume">← the interpreter resumes here</span>}
            {feedback && (
              <span class="feedback" title={feedback}>
                {feedback}
              </span>
            )}
          </>
        ),
      })),
    [entry, resumes, point],
  );
  if (!entry) return null;
  return (
    <>
      <div class="toolbar">
        <select
          aria-label="Function"
          value={entry.id}
          onChange={({ currentTarget }) => show({ function: Number(currentTarget.value) })}
        >
          {nearby(report.functions, entry.id).map(({ id, name, range, topLevel }) => (
            <option key={id} value={id}>
              {topLevel ? name : `${name}, ${lineOf(range)}`}
            </option>
          ))}
        </select>
        <span class="muted">
          <Prose linked text={sentence(entry.why)} />
        </span>
      </div>
      <p class="legend">
        <Prose
          linked
          text="The interpreter runs these simple steps. `a0` is the first argument, and `r0` a variable or a value in between. On the right is the feedback: the kinds of value that each step had seen by the end of the run."
        />
      </p>
      <Listing label="Bytecode" rows={rows} />
    </>
  );
}

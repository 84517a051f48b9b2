import { batch } from "@preact/signals";
import type { Finding, Report } from "bailout";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { LineLink } from "../../parts/LineLink.tsx";
import { Prose } from "../../parts/Prose.tsx";
import { amount, percent } from "../../state/cost.ts";
import { lessonForFinding } from "../../state/lessons.ts";
import { goTo, lights, pin } from "../../state/linking.ts";
import { lineOf } from "../../state/places.ts";
import { selection } from "../../state/selection.ts";
import { jumpTo, show, showDeopt, showFinding } from "../../state/view.ts";
import { classes, count } from "../../text.ts";
import { ShapeTree } from "./ShapeTree.tsx";

const OTHERS_SHOWN = 5;

interface Props {
  report: Report;
  finding: Finding;
}

export function FindingCard({ report, finding, rank, total }: Props & { rank: number; total: number }) {
  const id = useId();
  const card = useRef<HTMLLIElement>(null);
  const isOpen = selection.value.finding === finding;
  // `scrollIntoView` would also scroll the page, and a page that embeds it.
  useLayoutEffect(() => {
    const [box, item] = [card.current?.closest(".document"), card.current];
    if (!isOpen || !box || !item) return;
    const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
    const below = rank > 1 ? Math.max(0, inner.bottom - outer.bottom + 8) : 0;
    box.scrollTop += Math.min(below, inner.top - outer.top - 8);
  }, [isOpen]);
  return (
    <li class={classes("finding-card", isOpen && "open")} ref={card}>
      <button
        type="button"
        class="finding-head"
        aria-expanded={isOpen}
        aria-controls={id}
        onClick={() => showFinding(isOpen ? undefined : finding)}
        {...lights(finding)}
      >
        <span class="rank">{rank}</span>
        <span class="finding-title">
          <strong>
            <Prose text={finding.title} />
          </strong>{" "}
          <span class="muted">{lineOf(finding)}</span>
        </span>
        <span class="finding-share" title={`An estimated ${amount(finding.cost)} instructions`}>
          {percent(finding.cost, total)}
          {isOpen && <span> of the run</span>}
        </span>
      </button>
      <div id={id}>{isOpen && <Evidence report={report} finding={finding} />}</div>
    </li>
  );
}

function Evidence({ report, finding }: Props) {
  const { message, advice, origin, originLabel, others } = finding;
  const otherLines = [...new Map(others.map((range) => [lineOf(range), range])).values()].filter(
    (range) => lineOf(range) !== lineOf(finding),
  );
  return (
    <div class="finding-body">
      <p>
        <Prose linked text={message} />
        {otherLines.length > 0 && (
          <>
            {" "}
            See also{" "}
            {otherLines
              .slice(0, OTHERS_SHOWN)
              .map((range, index) => [index > 0 && ", ", <LineLink key={index} range={range} />])}
            {otherLines.length > OTHERS_SHOWN &&
              ` and ${count(otherLines.length - OTHERS_SHOWN, "more line")}`}
            .
          </>
        )}
      </p>
      <ShapeTree shapes={report.shapes} finding={finding} />
      {origin && (
        <p class="finding-origin">
          <strong>The cause</strong> is on <LineLink range={origin} />
          <Prose text={originLabel ? `: ${originLabel}.` : "."} />
        </p>
      )}
      <p>
        <strong>Try this.</strong> <Prose linked text={advice} />
      </p>
      <Leads report={report} finding={finding} />
    </div>
  );
}

function Leads({ report, finding }: Props) {
  const { compilation, functionId, deopt: index } = finding;
  const deopt = report.deopts[index ?? -1];
  const lesson = lessonForFinding(finding.kind);
  const { file, line, column, endLine, endColumn } = finding;
  const range = { file, line, column, endLine, endColumn };
  const showCode = () =>
    batch(() => {
      if (compilation !== null) jumpTo(compilation);
      show(compilation === null ? { tab: "bytecode", function: functionId } : { tab: "x86" });
      pin(range);
    });
  return (
    <div class="buttons">
      <button type="button" onClick={() => goTo(range, false)}>
        Show the line
      </button>
      <button type="button" onClick={showCode}>
        Show the {compilation === null ? "bytecode" : "x86"}
      </button>
      {deopt && index !== null && (
        <button type="button" onClick={() => showDeopt(deopt, index)}>
          Show the deopt
        </button>
      )}
      {lesson && (
        <a class="button" href={`${location.pathname}#lesson=${lesson.name}`} target="_blank" rel="noopener">
          Lesson: <Prose text={lesson.title} /> ↗
        </a>
      )}
    </div>
  );
}

import { limits } from "virtual:engine-facts";
import type { Failure } from "bailout";
import { useLayoutEffect, useRef } from "preact/hooks";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { type Chunk, CUT_NOTICE, output } from "../state/output.ts";
import { busy, report, result } from "../state/run.ts";
import { classes, clipped, megabytes, sentence } from "../text.ts";

export function Output() {
  const { chunks, cut } = output.value;
  const { error, verdict, notices = [] } = report.value ?? {};
  const empty = chunks.length === 0 && !error && !busy.value;
  const streaming = busy.value && !report.value;
  // The engine's own notice comes only with the report.
  const full = streaming && chunks.reduce((sum, { text }) => sum + text.length, 0) >= limits.outputBytes;
  const allNotices = [
    ...notices,
    cut && CUT_NOTICE,
    result.value?.printedOtherwise === true &&
      "This is what the first run printed. The views are from a second run, which was made to list more and printed something else",
    verdict?.kind === "passed" &&
      verdict.partial !== undefined &&
      `The check passed in part: ${verdict.partial}`,
    full && `The output has reached its limit of ${megabytes(limits.outputBytes)}.`,
  ].filter((notice) => notice !== false);

  const scroller = useScroller(
    streaming && chunks,
    Boolean(error) || allNotices.length > 0 || verdict?.kind === "mismatch",
  );
  return (
    <section class="card output">
      <h2>Output</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="scroller" ref={scroller} role="log" aria-label="Output" aria-live="off" tabIndex={0}>
        {error && <FailureText failure={error} />}
        {verdict?.kind === "mismatch" && (
          <p class="problem">
            <Prose text={`Mismatch in ${verdict.what}:`} /> the interpreter has{" "}
            <code>{verdict.expected}</code>, but the optimized run has <code>{verdict.actual}</code>.
          </p>
        )}
        {allNotices.map((notice) => (
          <p key={notice} class="callout">
            {sentence(notice)}
          </p>
        ))}
        {chunks.map(({ id, text, error }) => (
          <pre key={id} class={classes(error && "error-stream", chunks.length > 2 && "long")}>
            {text}
          </pre>
        ))}
        {empty && <p class="muted">Nothing was printed.</p>}
      </div>
    </section>
  );
}

/** Follows output that grows, until the reader scrolls up. Returns to the top when there is news there. */
function useScroller(growing: Chunk[] | false, hasNews: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const followedTo = useRef(0);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!growing) followedTo.current = 0;
    else if (box && box.scrollTop >= followedTo.current) {
      box.scrollTop = box.scrollHeight;
      followedTo.current = box.scrollTop;
    }
  }, [growing]);
  useLayoutEffect(() => {
    if (hasNews) scroller.current?.scrollTo(0, 0);
  }, [hasNews]);
  return scroller;
}

function FailureText({ failure: { message, range, stack } }: { failure: Failure }) {
  const entries = stack.length > 0 ? stack : range ? [{ function: "", range }] : [];
  return (
    <div class="problem">
      <p>{clipped(message)}</p>
      {entries.map((entry, depth) => (
        <p key={depth} class="stack">
          at {entry.function && `${entry.function}, `}
          <LineLink range={entry.range} toEdit />
          {entry.range.file !== null && `, column ${entry.range.column}`}
        </p>
      ))}
    </div>
  );
}

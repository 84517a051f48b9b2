import type { Failure } from "bailout";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { output } from "../state/output.ts";
import { busy, report } from "../state/run.ts";
import { classes, sentence } from "../text.ts";

export function Output() {
  const { chunks, cut } = output.value;
  const { error, verdict, notices = [] } = report.value ?? {};
  const empty = chunks.length === 0 && !error && !busy.value;
  return (
    <section class="card output">
      <h2>Output</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <div class="scroller" role="log" aria-label="Output" aria-live="off" tabIndex={0}>
        {error && <FailureText failure={error} />}
        {verdict?.kind === "mismatch" && (
          <p class="problem">
            <Prose text={`Mismatch in ${verdict.what}:`} /> the interpreter has{" "}
            <code>{verdict.expected}</code>, but the optimized run has <code>{verdict.actual}</code>.
          </p>
        )}
        {chunks.map(({ id, text, error }) => (
          <pre key={id} class={classes(error && "error-stream", chunks.length > 2 && "long")}>
            {text}
          </pre>
        ))}
        {empty && <p class="muted">Nothing was printed.</p>}
        {cut && <p class="muted">The page shows no more of this output.</p>}
        {notices.map((notice) => (
          <p key={notice} class="muted">
            {sentence(notice)}
          </p>
        ))}
      </div>
    </section>
  );
}

function FailureText({ failure: { message, range, stack } }: { failure: Failure }) {
  const entries = stack.length > 0 ? stack : range ? [{ function: "", range }] : [];
  return (
    <div class="problem">
      <p>{message}</p>
      {entries.map((entry, depth) => (
        <p key={depth} class="stack">
          at {entry.function && `${entry.function}, `}
          <LineLink range={entry.range} />
          {entry.range.file !== null && `, column ${entry.range.column}`}
        </p>
      ))}
    </div>
  );
}

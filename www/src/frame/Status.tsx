import type { Report } from "bailout";
import { loadFailure, loading } from "../engine/loading.ts";
import { Prose } from "../parts/Prose.tsx";
import { type Phase, pending, phase, report, result, stop } from "../state/run.ts";
import { jumpTo, show } from "../state/view.ts";
import { count } from "../text.ts";

type Tone = "good" | "bad" | "neutral";

/** How the run is going, and in the end the checker's verdict. */
export function Status() {
  const [tone, text] = describeLoading() ?? describe(phase.value, report.value);
  const [gist = "", detail] = tone === "good" ? text.split(/(?=:)/) : [text];
  const verdict = report.value?.verdict;
  const row = phase.value.kind === "done" && verdict?.kind === "mismatch" ? verdict.row : null;
  const deopt = row && report.value?.deopts[row.deopt];
  const showRow = () => {
    if (deopt) jumpTo(deopt.compilation, deopt.point, row.deopt);
    show({ tab: "table" });
    requestAnimationFrame(() => document.querySelector("tr.mismatch")?.scrollIntoView({ block: "center" }));
  };
  return (
    <p class={`status ${tone}`} role="status" aria-label="Verdict" aria-busy={pending.value}>
      <span class="status-text" title={text.replaceAll("`", "")}>
        <span>
          <Prose text={gist} />
        </span>
        {detail && <span>{detail}</span>}
      </span>
      {loading.value !== undefined && !loadFailure.value && (
        <progress aria-label="Engine loaded" value={loading.value} />
      )}
      {phase.value.kind === "checking" && (
        <button type="button" class="link" onClick={stop}>
          Skip
        </button>
      )}
      {deopt && (
        <button type="button" class="link" onClick={showRow}>
          Show
        </button>
      )}
    </p>
  );
}

function describeLoading(): [Tone, string] | undefined {
  if (loadFailure.value) return ["bad", "✗ The engine is missing"];
  if (loading.value !== undefined) return ["neutral", "Loading the engine…"];
}

function describe(phase: Phase, report: Report | undefined): [Tone, string] {
  switch (phase.kind) {
    case "running":
      return ["neutral", "Running…"];
    case "checking":
      return ["neutral", `Checking against the interpreter… ${Math.round(phase.fraction * 100)}%`];
    case "stopped":
      if (result.value?.interim) return ["neutral", "Stopped"];
      if (report && report.verdict.kind !== "unchecked") return verdictOf(report);
      return ["neutral", report ? "Unchecked: the check was skipped" : "Stopped"];
    case "crashed":
      return ["bad", "✗ The engine crashed"];
    case "done":
      return report ? verdictOf(report) : ["neutral", ""];
  }
}

function verdictOf({ status, error, verdict, compilations }: Report): [Tone, string] {
  if (status === "refused") return ["bad", "✗ The program was refused"];
  if (verdict.kind === "mismatch") return ["bad", `✗ Mismatch in ${verdict.what}`];
  if (status === "limit") return ["bad", `✗ ${error?.message}: unchecked`];
  const threw = status === "threw" ? "The program threw. " : "";
  if (compilations.length === 0) return [threw ? "bad" : "neutral", `${threw}Nothing was optimized`];
  if (verdict.kind === "off") return ["neutral", `${threw}Unchecked: the checker is off`];
  if (verdict.kind === "unchecked") return ["neutral", `${threw}Unchecked: ${verdict.why}`];
  const compared =
    verdict.frames > 0
      ? `output, final state and ${count(verdict.frames, "rebuilt frame")}`
      : "same output and final state";
  const partial = verdict.partial ? ", in part" : "";
  return [threw ? "neutral" : "good", `${threw}✓ x86 matches the interpreter: ${compared}${partial}`];
}

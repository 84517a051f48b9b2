import type { Compilation, IrLine, PassListing, Report } from "bailout";
import { pinned } from "../state/linking.ts";
import { selectPoint, show, view } from "../state/view.ts";
import { compilationName } from "../text.ts";

/** The props of every view of one compilation. */
export interface Shown {
  report: Report;
  compilation: Compilation;
}

export function CompilationPicker({ report, compilation }: Shown) {
  return (
    <select
      aria-label="Compilation"
      value={compilation.id}
      onChange={({ currentTarget }) => {
        pinned.value = undefined;
        selectPoint(Number(currentTarget.value));
      }}
    >
      {report.compilations.map((entry) => (
        <option key={entry.id} value={entry.id}>
          {compilationName(entry)}
        </option>
      ))}
    </select>
  );
}

export function selectedPass({ passes }: Compilation): number {
  const { pass = -1 } = view.value;
  return passes[pass] ? pass : passes.length - 1;
}

export function passLines(pass: PassListing | undefined): IrLine[] {
  return (pass?.blocks ?? []).flatMap(({ header, lines }) => [
    { text: header, range: null },
    ...lines.map(({ text, range }) => ({ text: `  ${text}`, range })),
  ]);
}

export function PassPicker({ compilation }: { compilation: Compilation }) {
  const { passes } = compilation;
  const current = selectedPass(compilation);
  return (
    <span class="stepper">
      <button
        type="button"
        aria-label="Previous pass"
        disabled={current <= 0}
        onClick={() => show({ pass: current - 1 })}
      >
        ‹
      </button>
      <select
        aria-label="Pass"
        value={current}
        onChange={({ currentTarget }) => show({ pass: Number(currentTarget.value) })}
      >
        {passes.map(({ pass }, index) => (
          <option key={index} value={index}>
            {index + 1}. {pass}
            {index === passes.length - 1 ? " (lowered)" : ""}
          </option>
        ))}
      </select>
      <button
        type="button"
        aria-label="Next pass"
        disabled={current >= passes.length - 1}
        onClick={() => show({ pass: current + 1 })}
      >
        ›
      </button>
    </span>
  );
}

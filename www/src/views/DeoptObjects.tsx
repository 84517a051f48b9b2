import type { Deopt, Report } from "bailout";
import { useState } from "preact/hooks";
import { MemoryLegend, MemoryPicture } from "./picture/MemoryPicture.tsx";

/** What a deopt's variables point to, as it lay in memory at that moment. */
export function DeoptObjects({ report, deopt }: { report: Report; deopt: Deopt }) {
  const [chosen, choose] = useState<number>();
  const names = namesOf(deopt);
  const [first] = names.keys();
  const address = chosen !== undefined && names.has(chosen) ? chosen : first;
  if (address === undefined) return null;
  const failedGuard = deopt.operands[0]?.word === address + 1;
  const expected = report.shapes.find(({ id }) => id === deopt.shapeDifference?.expected)?.example ?? [];
  return (
    <section class="deopt-objects no-print" aria-label="Objects in memory">
      <div class="section-head">
        <h3>In memory</h3>
        {[...names].map(([at, name]) => (
          <button key={at} type="button" aria-pressed={at === address} onClick={() => choose(at)}>
            {name}
          </button>
        ))}
      </div>
      <MemoryLegend />
      <div class="memories">
        <MemoryPicture blocks={deopt.memory} address={address} />
        {failedGuard && expected[0] && (
          <div>
            <MemoryPicture blocks={expected} address={expected[0].address} />
            <p class="muted">For comparison, this object has the shape that the code expected.</p>
          </div>
        )}
      </div>
    </section>
  );
}

/** By address. What the guard tested comes first. */
function namesOf({ operands, frames, memory }: Deopt): Map<number, string> {
  const drawn = new Set(memory.map(({ address }) => address));
  const names = new Map<number, string>();
  for (const { name, word } of [...operands, ...frames.toReversed().flatMap(({ values }) => values)]) {
    const address = (word ?? 0) - 1;
    if (drawn.has(address) && !names.has(address)) names.set(address, name ?? "the tested value");
  }
  return names;
}

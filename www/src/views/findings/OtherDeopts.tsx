import type { Deopt, Profile, Report } from "bailout";
import { Prose } from "../../parts/Prose.tsx";
import { useFirst } from "../../parts/useFirst.tsx";
import { percent } from "../../state/cost.ts";
import { lights } from "../../state/linking.ts";
import { lineOf } from "../../state/places.ts";
import { showDeopt } from "../../state/view.ts";
import { count, shortReason, times } from "../../text.ts";

/** The deopts that are no finding, in one line for each sort. */
export function OtherDeopts({ report, profile: { warmUp, cost } }: { report: Report; profile: Profile }) {
  const placeOf = ({ file, line }: Deopt) => `${file} ${line}`;
  const priced = report.findings.flatMap((finding) => report.deopts[finding.deopt ?? -1] ?? []);
  const explained = new Set(priced.map(placeOf));
  const cheap = report.deopts.filter((deopt) => !deopt.warmUp && !explained.has(placeOf(deopt)));
  return (
    <>
      {cheap.length > 0 && (
        <details class="deopt-group">
          <summary>{count(cheap.length, priced.length > 0 ? "other deopt" : "deopt")}</summary>
          <p>These cost too little to be findings of their own.</p>
          <DeoptList report={report} deopts={cheap} />
        </details>
      )}
      {warmUp.deopts > 0 && (
        <details class="deopt-group">
          <summary>
            {count(warmUp.deopts, "deopt")} while warming up, {percent(warmUp.cost, cost)} of the run
          </summary>
          <p>
            <Prose
              linked
              text="Optimized code reached a line that had never run before, or the end of the loop that it was made for. Every program has such deopts, and they need no fix."
            />
          </p>
          <DeoptList report={report} deopts={report.deopts.filter((deopt) => deopt.warmUp)} />
        </details>
      )}
    </>
  );
}

function DeoptList({ report, deopts }: { report: Report; deopts: Deopt[] }) {
  const groups = new Map<string, Deopt[]>();
  for (const deopt of deopts) {
    const key = `${deopt.reason} ${deopt.function} ${lineOf(deopt)}`;
    groups.set(key, [...(groups.get(key) ?? []), deopt]);
  }
  const [shown, more] = useFirst([...groups], 10);
  return (
    <>
      <ul>
        {shown.map(
          ([key, [first, ...rest]]) =>
            first && (
              <li key={key}>
                <button
                  type="button"
                  class="link"
                  onClick={() => showDeopt(first, report.deopts.indexOf(first))}
                  {...lights(first)}
                >
                  {shortReason(first.reason)}
                </button>{" "}
                in <code>{first.function}</code>, {lineOf(first)}
                {rest.length > 0 && `, ${times(rest.length + 1)}`}
              </li>
            ),
        )}
      </ul>
      {more}
    </>
  );
}

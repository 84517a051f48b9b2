import type { Report } from "bailout";
import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { options, setOptions } from "../state/program.ts";

/** Stands in for every view of optimized code when there is none, and says how to get some. */
export function NothingOptimized({ report }: { report: Report }) {
  const [functions, more] = useFirst(report.functions, 30);
  return (
    <div class="document">
      <h2 class="headline">Nothing was optimized</h2>
      <p>
        <Prose text="Only hot code becomes x86. Call a function many times in a loop, or call it once or twice and then write `%OptimizeFunctionOnNextCall(f)`." />
      </p>
      {options.value.tier !== "eager" && (
        <div class="buttons">
          <button type="button" onClick={() => setOptions({ tier: "eager" })}>
            Optimize after very little warm-up
          </button>
        </div>
      )}
      <h3>How far each function got</h3>
      <table class="functions" aria-label="Functions">
        <tbody>
          {functions.map(({ id, name, why }) => (
            <tr key={id}>
              <th scope="row">{name}</th>
              <td>
                <Prose text={why} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}

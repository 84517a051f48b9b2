import type { Report, Tier } from "bailout";
import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { options, setOptions } from "../state/program.ts";

const ENDED_EARLY = "The program ended with an error, perhaps before any of it had run for long.";
const ASK = "call it once or twice and then write `%OptimizeFunctionOnNextCall(f)`.";
const ADVICE: Record<Tier, string> = {
  interpreter:
    "The optimizer is switched off in the Optimizer menu. So all code stays in the interpreter, however often it runs.",
  auto: `Only code that runs often (hot code) is compiled to machine code. Call a function many times in a loop, or ${ASK}`,
  v8: `The optimizer is set to wait as long as V8 does, which takes thousands of calls for a small function. Call it that often, or ${ASK}`,
  eager: `Even now, a function has to run a few times before it is compiled. Call it in a loop, or ${ASK}`,
};

/** Stands in for every view of optimized code when there is none, and says how to get some. */
export function NothingOptimized({ report }: { report: Report }) {
  const [functions, more] = useFirst(report.functions, 30);
  const { tier = "auto" } = options.value;
  return (
    <div class="document">
      <h2 class="headline">Nothing was optimized</h2>
      <p>
        <Prose
          linked
          text={report.error && tier !== "interpreter" ? `${ENDED_EARLY} ${ADVICE[tier]}` : ADVICE[tier]}
        />
      </p>
      {tier !== "eager" && (
        <div class="buttons">
          <button
            type="button"
            onClick={() => setOptions({ tier: tier === "interpreter" ? undefined : "eager" })}
          >
            {tier === "interpreter" ? "Switch the optimizer on" : "Optimize after very little warm-up"}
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
                <Prose linked text={why} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}

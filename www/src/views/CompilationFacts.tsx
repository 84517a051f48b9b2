import type { Point } from "bailout";
import { ColumnHeads } from "../parts/ColumnHeads.tsx";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { explained, lookUp } from "../state/glossary.ts";
import { inScript, lights } from "../state/linking.ts";
import { compilationName, fileNameOf } from "../state/places.ts";
import { selection } from "../state/selection.ts";
import { jumpTo } from "../state/view.ts";
import { classes, count, hexOffset, spacedBytes, times } from "../text.ts";
import { CompilationPicker, type Shown } from "./pickers.tsx";

const MAX_TABLE_BYTES_SHOWN = 4096;

/** What holds for a whole compilation: all its points, what it inlined, and what it relies on. */
export function CompilationFacts({ report, compilation }: Shown) {
  const { inlined, assumptions, table } = compilation;
  const [points, more] = useFirst(compilation.points, 50);
  const several = report.compilations.length > 1;
  return (
    <>
      <div class="section-head no-print">
        <h3>All deopt points of {!several && <code>{compilationName(compilation)}</code>}</h3>
        {several && <CompilationPicker report={report} compilation={compilation} />}
      </div>
      <p class="muted no-print">
        These are all the places where this code could give up and return to the interpreter. Pick one to see
        its table.
      </p>
      <table class="points" aria-label="Deopt points">
        <ColumnHeads names={["#", "Line", "Reason", "Kind", "Address", "Fired"]} />
        <tbody>
          {points.map((point) => (
            <PointRow key={point.id} compilation={compilation.id} point={point} />
          ))}
        </tbody>
      </table>
      {more}
      {inlined.length > 0 && (
        <details>
          <summary>{count(inlined.length, "inlined call")}</summary>
          <ul>
            {inlined.map(({ function: name, call }, index) => (
              <li key={index}>
                <code>{name}</code>
                {call && ", called at "}
                {call && <LineLink range={call} />}
              </li>
            ))}
          </ul>
        </details>
      )}
      {assumptions.length > 0 && (
        <details>
          <summary>{count(assumptions.length, "assumption")} that no guard checks</summary>
          <ul>
            {assumptions.map((assumption) => (
              <li key={assumption}>
                <Prose linked text={assumption} />
              </li>
            ))}
          </ul>
        </details>
      )}
      <details>
        <summary>The table as the deoptimizer reads it: {count(table.length / 2, "byte")}</summary>
        <p class="excerpt hex">
          {spacedBytes(table.slice(0, 2 * MAX_TABLE_BYTES_SHOWN))}
          {table.length > 2 * MAX_TABLE_BYTES_SHOWN && " …"}
        </p>
      </details>
    </>
  );
}

function PointRow({ compilation, point }: { compilation: number; point: Point }) {
  const selected = point === selection.value.point;
  const explain = () => {
    explained.value = lookUp("reason", point.reason);
  };
  return (
    <tr class={classes(point.fired > 0 && "fired", selected && "selected")} onMouseMove={explain}>
      <td>{point.id}</td>
      <td>{inScript(point) ? [fileNameOf(point), point.line].filter(Boolean).join(":") : "built-in"}</td>
      <td>
        <button
          type="button"
          class="whole-row"
          aria-current={selected}
          onClick={() => jumpTo(compilation, point.id)}
          onKeyUp={explain}
          {...lights(point)}
        >
          {point.reason}
        </button>
      </td>
      <td>{point.kind}</td>
      <td>{hexOffset(point.pc)}</td>
      <td>{point.fired > 0 ? times(point.fired) : "–"}</td>
    </tr>
  );
}

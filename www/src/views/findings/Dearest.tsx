import type { CostParts, Profile, Report } from "bailout";
import type { ComponentChildren } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Choice } from "../../parts/Choice.tsx";
import { ColumnHeads } from "../../parts/ColumnHeads.tsx";
import { useFirst } from "../../parts/useFirst.tsx";
import { amount, percent } from "../../state/cost.ts";
import { goTo, inScript, pin } from "../../state/linking.ts";
import { compilationName, filesOfRun, functionName, lineOf } from "../../state/places.ts";
import { showCompilation } from "../../state/view.ts";
import { CostBar } from "./CostBar.tsx";

const GROUPINGS = { functions: "Functions", lines: "Lines", compilations: "Compilations" };
const COLUMNS = { functions: "Function", lines: "Line", compilations: "Compilation" };
const QUOTED_CHARACTERS = 80;
type Grouping = keyof typeof GROUPINGS;

interface Entry {
  cost: number;
  parts: CostParts;
  /** Called only for the rows that are shown. */
  name: () => ComponentChildren;
  select: () => void;
}

/** Where the whole cost went, avoidable or not. */
export function Dearest({ report, profile }: { report: Report; profile: Profile }) {
  const [grouping, setGrouping] = useState<Grouping>("functions");
  const all = useMemo(
    () => entriesOf(report, profile, grouping).sort((a, b) => b.cost - a.cost),
    [profile, grouping],
  );
  const [entries, more] = useFirst(all, 8);
  return (
    <>
      <div class="section-head">
        <h3>Where the cost went</h3>
        <Choice label="Group the cost by" choices={GROUPINGS} value={grouping} onChange={setGrouping} />
      </div>
      {entries.length === 0 ? (
        <p class="muted">Nothing was compiled.</p>
      ) : (
        <table class="dearest" aria-label={`The dearest ${grouping}`}>
          <ColumnHeads names={[COLUMNS[grouping], "Cost", "Share", "Parts"]} />
          <tbody>
            {entries.map(({ name, select, cost, parts }, index) => (
              <tr key={index}>
                <th scope="row">
                  <button type="button" class="whole-row" onClick={select}>
                    {name()}
                  </button>
                </th>
                <td>{amount(cost)}</td>
                <td>{percent(cost, profile.cost)}</td>
                <td>
                  <CostBar parts={parts} total={cost} scale={all[0]?.cost} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {more}
    </>
  );
}

function entriesOf(report: Report, profile: Profile, grouping: Grouping): Entry[] {
  switch (grouping) {
    case "functions":
      return profile.functions.map((cost) => {
        const entry = report.functions[cost.functionId];
        return {
          ...cost,
          name: () => (entry ? functionName(entry) : cost.function),
          select: () => inScript(entry?.range) && goTo(entry.range, false),
        };
      });
    case "lines":
      return profile.lines.map(({ file, line, ...cost }) => {
        const text = () => filesOfRun.value[file]?.text.split(/\r\n?|\n/, line)[line - 1]?.trim();
        const name = () => [
          <span key="place" class="muted">
            {lineOf({ file, line })}{" "}
          </span>,
          text()?.slice(0, QUOTED_CHARACTERS),
        ];
        return { ...cost, name, select: () => pin({ file, line }) };
      });
    case "compilations":
      return profile.compilations.flatMap(({ compilation: id, ...cost }) => {
        const compilation = report.compilations[id];
        if (!compilation) return [];
        return { ...cost, name: () => compilationName(compilation), select: () => showCompilation(id) };
      });
  }
}

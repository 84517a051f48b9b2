import { ColumnHeads } from "../parts/ColumnHeads.tsx";
import { Explained } from "../parts/Explained.tsx";
import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { classes } from "../text.ts";
import { absence, COLUMNS, checkText, type FrameRow, isWrong, type Section } from "./frames.ts";

export function FrameTable({ section, fired }: { section: Section; fired: boolean }) {
  const wrong = section.rows.findIndex(isWrong);
  const [rows, more] = useFirst(section.rows, 100);
  const columns = fired ? COLUMNS : COLUMNS.slice(0, 3);
  const beyond = section.rows[wrong >= rows.length ? wrong : -1];
  const title = <Prose text={section.title} />;
  const table = (
    <>
      {rows.length === 0 ? (
        <p class="muted">It holds no values.</p>
      ) : (
        <table class={classes("frame", fired && "filled")} aria-label={section.title.replaceAll("`", "")}>
          <ColumnHeads names={columns} />
          <tbody>
            {[...rows, ...(beyond ? [beyond] : [])].map((row, index) => (
              <ValueRow key={index} row={row} width={columns.length} />
            ))}
          </tbody>
        </table>
      )}
      {more}
    </>
  );
  return section.folded ? (
    <details class="folded-frame">
      <summary>{title}</summary>
      {table}
    </details>
  ) : (
    <>
      <h3>{title}</h3>
      {table}
    </>
  );
}

function ValueRow({ row, width }: { row: FrameRow; width: number }) {
  const { entry, rebuilt } = row;
  const missing = absence(row);
  const raw = !missing && entry.type !== "tagged";
  return (
    <tr class={classes(raw && "raw", isWrong(row) && "mismatch")}>
      <th scope="row">{entry.name}</th>
      {missing ? (
        <td colSpan={width - 1} class="muted absent">
          {missing}
        </td>
      ) : (
        <>
          <td>{entry.location}</td>
          <td>
            <Explained topic="machine-type" name={entry.type} className={`type ${entry.type}`} />
          </td>
          {rebuilt && (
            <>
              <td class="bits">{rebuilt.bits}</td>
              <td class="value" title={rebuilt.value}>
                <div>{rebuilt.value}</div>
              </td>
              <td class={`check ${rebuilt.check}`}>{checkText(rebuilt)}</td>
            </>
          )}
        </>
      )}
    </tr>
  );
}

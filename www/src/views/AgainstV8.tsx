import type { ComparedLine, Comparison, DeoptClass, Report, Side, Sighting } from "bailout";
import { useState } from "preact/hooks";
import { ColumnHeads } from "../parts/ColumnHeads.tsx";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { options, setOptions } from "../state/program.ts";
import { SIDES, takeLog } from "../state/v8.ts";
import { jumpTo, show } from "../state/view.ts";
import { count, times } from "../text.ts";

const CLASSES: Partial<Record<DeoptClass, string>> = {
  lazy: "left after a call",
  invalidation: "code thrown away",
};

/** This run's deopts beside those that V8 logged for the same program. */
export function AgainstV8({ report }: { report: Report }) {
  const { comparison } = report;
  return (
    <div class="document against-v8">
      {comparison && !comparison.misfit && <Lists report={report} comparison={comparison} />}
      {comparison?.misfit && (
        <>
          <h2 class="headline">V8's list does not fit this source</h2>
          <p class="callout" role="alert">
            <Prose
              text={`${comparison.misfit} It may be from another program, or an earlier version of this one.`}
            />
          </p>
        </>
      )}
      {!comparison && <h2 class="headline">Does V8 deoptimize here too?</h2>}
      {comparison ? (
        <div class="buttons">
          {options.value.tier !== "v8" && !comparison.misfit && (
            <button type="button" onClick={() => setOptions({ tier: "v8" })}>
              Wait as long as V8 before optimizing
            </button>
          )}
          <button type="button" onClick={() => setOptions({ v8Run: undefined })}>
            Remove V8's list
          </button>
        </div>
      ) : (
        <LogForm />
      )}
      <p>
        Bailout is a model of V8, the engine of Node and Chromium.{" "}
        <a href="bailout-and-v8.html" target="_blank" rel="noopener">
          How often the two agree, and where they differ
        </a>
      </p>
    </div>
  );
}

function Lists({
  report,
  comparison: { version, lines, elsewhere },
}: {
  report: Report;
  comparison: Comparison;
}) {
  const [shown, more] = useFirst(lines, 200);
  const on = (wanted: Side) => lines.filter(({ side }) => side === wanted).length;
  return (
    <>
      <h2 class="headline">
        Against V8 {version}: {on("both")} in both, {on("only-v8")} only in V8, {on("only-bailout")} only here
      </h2>
      {lines.length === 0 ? (
        <p>Neither engine deoptimized this program.</p>
      ) : (
        <table aria-label="Deopts in both engines">
          <ColumnHeads names={["where", "who", "V8", "Bailout"]} />
          <tbody>
            {shown.map((line, index) => (
              <Row key={index} report={report} line={line} />
            ))}
          </tbody>
        </table>
      )}
      {more}
      {elsewhere > 0 && <p>V8 also had {count(elsewhere, "deopt")} that it did not place in this program.</p>}
    </>
  );
}

function Row({ report, line: compared }: { report: Report; line: ComparedLine }) {
  const {
    file,
    line,
    side,
    v8,
    bailout,
    deopts: [index = -1],
  } = compared;
  const deopt = report.deopts[index];
  const column = (v8[0] ?? bailout[0])?.column ?? 1;
  const describe = (sightings: Sighting[]) => reasons(sightings, compared.class);
  const explain = () => {
    if (deopt) jumpTo(deopt.compilation, deopt.point, index);
    show({ tab: "table" });
  };
  return (
    <tr>
      <td>
        <LineLink range={deopt ?? { file, line, column, endLine: line, endColumn: column + 1 }} />
      </td>
      <td>
        <span class={`tag ${side}`}>{SIDES[side]}</span>
      </td>
      <td>{describe(v8)}</td>
      <td>
        {deopt ? (
          <button type="button" class="link" onClick={explain}>
            {describe(bailout)}
          </button>
        ) : (
          describe(bailout)
        )}
      </td>
    </tr>
  );
}

function reasons(sightings: Sighting[], kind: DeoptClass): string {
  const text = sightings
    .map(({ reason, times: n }) => (n > 1 ? `${reason} (${times(n)})` : reason))
    .join(", ");
  return text && CLASSES[kind] ? `${CLASSES[kind]}: ${text}` : text;
}

function LogForm() {
  const [text, setText] = useState("");
  const onFile = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const [file] = input.files ?? [];
    if (file) takeLog(file);
    input.value = "";
  };
  return (
    <>
      <p>
        <Prose text="Bring V8's list of deopts for this program, and each deopt here is marked **V8 too** or **only here**. An edit of the source removes the list. There are three ways:" />
      </p>
      <ul>
        <li>
          <Prose text="`bailout link --against node --tier v8 program.js` puts it in a link." />
        </li>
        <li>
          <label>
            <Prose text="Run `node --log-deopt program.js`, and drop the `v8.log` on this page, or choose it: " />
            <input type="file" onChange={onFile} />
          </label>
        </li>
        <li>
          <label>
            <Prose text="Paste what `node --trace-deopt-verbose program.js` prints. Chromium takes both flags in `--js-flags`." />
            <textarea rows={4} value={text} onInput={({ currentTarget }) => setText(currentTarget.value)} />
          </label>
        </li>
      </ul>
      <button type="button" disabled={text.trim() === ""} onClick={() => takeLog(text)}>
        Compare
      </button>
    </>
  );
}

import type { Compilation, IrLine } from "bailout";
import { useMemo } from "preact/hooks";
import { Choice } from "../parts/Choice.tsx";
import { Explained } from "../parts/Explained.tsx";
import { LineLink } from "../parts/LineLink.tsx";
import { Listing, type Row } from "../parts/Listing.tsx";
import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { firstTerm, lookUp } from "../state/glossary.ts";
import { IR_FORMS, show, view } from "../state/view.ts";
import { classes, count } from "../text.ts";
import { changesBetween } from "./changes.ts";
import { FollowPlace } from "./following.tsx";
import { CompilationPicker, PassPicker, passLines, type Shown, selectedPass } from "./pickers.tsx";

export function Ir({ report, compilation }: Shown) {
  const { form = "ssa" } = view.value;
  const index = selectedPass(compilation);
  const rows = useMemo(() => rowsOf(compilation, index, form), [compilation, index, form]);
  const name = compilation.passes[index]?.pass ?? "";
  const firstChange = rows.findIndex(({ className }) => /added|removed/.test(className ?? ""));
  return (
    <>
      <div class="toolbar">
        <CompilationPicker report={report} compilation={compilation} />
        <PassPicker compilation={compilation} />
        <Choice label="Form" choices={IR_FORMS} value={form} onChange={(form) => show({ form })} />
      </div>
      <p class="legend">
        <Prose
          linked
          text={`The compiler's own form of the function, after the pass **${name}**: ${lookUp("pass", name)?.explanation ?? ""}`}
        />
        {index === compilation.passes.length - 1 && " This last form is what becomes x86."}
        {form === "ssa" && " Each line makes one value, which never changes afterwards (SSA)."}
        {form === "cps" && " In continuation-passing style a block is a local function, and a jump calls it."}
        {form === "diff" && firstChange < 0 && <strong> This pass changed nothing.</strong>}
      </p>
      <FollowPlace report={report} compilation={compilation} />
      <Listing label="IR" rows={rows} anchor={form === "diff" ? firstChange : undefined} />
      <Remarks compilation={compilation} />
    </>
  );
}

/** A line of IR with its operator picked out. */
function IrText({ text }: { text: string }) {
  const operator = firstTerm("operator", text)?.name;
  const start = operator ? text.search(new RegExp(`\\b${operator}\\b`)) : -1;
  if (!operator || start < 0) return <span>{text}</span>;
  return (
    <span>
      {text.slice(0, start)}
      <span class="token-keyword">{operator}</span>
      {text.slice(start + operator.length)}
    </span>
  );
}

function rowsOf({ passes }: Compilation, index: number, form: keyof typeof IR_FORMS): Row[] {
  const row = ({ text, range }: IrLine, change?: "added" | "removed"): Row => ({
    range,
    className: classes(change, form !== "cps" && !text.startsWith(" ") && "label"),
    term: () => firstTerm("operator", text),
    render: () => (
      <>
        {form === "diff" && <span class="sign">{change && { added: "+", removed: "−" }[change]}</span>}
        <IrText text={text} />
      </>
    ),
  });
  if (form === "cps") return (passes[index]?.cps ?? []).map((line) => row(line));
  if (form === "ssa") return passLines(passes[index]).map((line) => row(line));
  return changesBetween(passLines(passes[index - 1]), passLines(passes[index])).flatMap(
    ({ before, after, same }) =>
      same
        ? after.map((line) => row(line))
        : [...before.map((line) => row(line, "removed")), ...after.map((line) => row(line, "added"))],
  );
}

function Remarks({ compilation }: { compilation: Compilation }) {
  const [remarks, more] = useFirst(compilation.remarks, 50);
  if (remarks.length === 0) return null;
  return (
    <details class="remarks" open>
      <summary>What the passes decided: {count(compilation.remarks.length, "remark")}</summary>
      <ul>
        {remarks.map(({ pass, range, text }, index) => (
          <li key={index}>
            <span>{range && <LineLink range={range} />}</span>
            <span>
              <Prose text={text} />
            </span>
            <Explained topic="pass" name={pass} className="muted" />
          </li>
        ))}
        {more && <li>{more}</li>}
      </ul>
    </details>
  );
}

import type { Bug, Compilation, IrLine, Optimization, Options, Report } from "bailout";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Engine, messageOf } from "../engine/client.ts";
import { Choice } from "../parts/Choice.tsx";
import { Listing, type Row } from "../parts/Listing.tsx";
import { firstTerm, termsOf } from "../state/glossary.ts";
import { compilationName, lineOf } from "../state/places.ts";
import { result } from "../state/run.ts";
import { COMPARABLES, show, view } from "../state/view.ts";
import { classes, count, sentence } from "../text.ts";
import { changesBetween } from "./changes.ts";
import { CompilationPicker, nearby, passLines, type Shown } from "./pickers.tsx";

type Comparable = keyof typeof COMPARABLES;
const engine = new Engine();

/** One compilation beside another, or beside what the same function becomes under other options. */
export function Compare({ report, compilation }: Shown) {
  const { compare = "x86" } = view.value;
  const { options = {} } = result.value ?? {};
  const others = nearby(report.compilations, compilation.id).filter((other) => other !== compilation);
  const sibling = others.find(({ functionId }) => functionId === compilation.functionId);
  const variants = variantsOf(options);
  const known = [...others.map(({ id }) => `compilation:${id}`), ...variants.keys()];
  const passesAtWork = compilation.remarks.map(({ pass }) => `disable:${pass}`);
  const wanted = [view.value.against, "defaults", `compilation:${sibling?.id}`, ...passesAtWork];
  const against = wanted.find((key) => key && known.includes(key)) ?? [...variants.keys()][0] ?? "";

  const variant = useVariant(against, variants.get(against)?.options);
  const other = variants.has(against)
    ? counterpart(compilation, report, variant.report)
    : others.find(({ id }) => against === `compilation:${id}`);
  const rows = useMemo(
    () => (other ? rowsOf(compilation, other, compare) : []),
    [compilation, other, compare],
  );
  const firstChange = rows.findIndex(({ className }) => className?.includes("differs"));
  const missing = variant.report
    ? `${compilation.function} is not compiled with these options.`
    : variant.status;

  return (
    <>
      <div class="toolbar">
        <Choice
          label="What to compare"
          choices={COMPARABLES}
          value={compare}
          onChange={(compare) => show({ compare })}
        />
        {other && firstChange < 0 && <strong>No difference, apart from any numbering.</strong>}
        {firstChange >= 0 && (
          <span class="muted">Only the left has the lines with −, and only the right those with +.</span>
        )}
      </div>
      <div class="sides">
        <div>
          <CompilationPicker report={report} compilation={compilation} />
          <p class="muted">{summary(compilation)}</p>
        </div>
        <div>
          <select
            aria-label="Compare with"
            value={against}
            onChange={({ currentTarget }) => show({ against: currentTarget.value })}
          >
            {others.map((entry) => (
              <option key={entry.id} value={`compilation:${entry.id}`}>
                {compilationName(entry)}
              </option>
            ))}
            {[...variants].map(([key, { label }]) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </select>
          <p class="muted">{other ? summary(other) : missing}</p>
        </div>
      </div>
      {rows.length > 0 && <Listing label="Comparison" rows={rows} anchor={firstChange} />}
    </>
  );
}

function variantsOf(options: Options): Map<string, { label: string; options: Options }> {
  const { disable = [], bugs = [] } = options;
  const variants = new Map<string, { label: string; options: Options }>();
  if (disable.length + bugs.length > 0)
    variants.set("defaults", {
      label: "with the default options",
      options: { ...options, disable: [], bugs: [] },
    });
  for (const name of termsOf("optimization").map(({ name }) => name as Optimization)) {
    if (disable.includes(name)) continue;
    variants.set(`disable:${name}`, {
      label: `with ${name} off`,
      options: { ...options, disable: [...disable, name] },
    });
  }
  for (const name of termsOf("bug").map(({ name }) => name as Bug)) {
    if (bugs.includes(name)) continue;
    variants.set(`bug:${name}`, {
      label: `with the bug ${name}`,
      options: { ...options, bugs: [...bugs, name] },
    });
  }
  return variants;
}

/** Runs the same source under other options. */
function useVariant(key: string, options: Options | undefined): { report?: Report; status?: string } {
  const ran = result.value;
  const [state, setState] = useState<{ report?: Report; status?: string }>({});
  useEffect(() => {
    setState({ status: "Running…" });
    if (!ran || !options) return;
    engine.run(ran.files[0].text, { ...options, force: [], step: undefined, check: false }).then(
      (report) => setState({ report }),
      (error) => setState({ status: `The engine crashed. ${sentence(messageOf(error))}` }),
    );
    return () => engine.stop();
  }, [ran?.options, key]);
  return state;
}

/** The same function's compilation with the same ordinal in another run, or failing that its last. */
function counterpart(
  compilation: Compilation,
  own: Report,
  other: Report | undefined,
): Compilation | undefined {
  const ofFunction = (report: Report | undefined) =>
    report?.compilations.filter(({ functionId }) => functionId === compilation.functionId) ?? [];
  const candidates = ofFunction(other);
  return candidates[ofFunction(own).indexOf(compilation)] ?? candidates.at(-1);
}

function summary({ code, points }: Compilation): string {
  const fired = points.filter((point) => point.fired > 0).length;
  return `${count(code.length / 2, "byte")}, ${count(points.length, "deopt point")}, ${fired} fired`;
}

function linesOf(compilation: Compilation, what: Comparable): IrLine[] {
  if (what === "ir") return passLines(compilation.passes.at(-1));
  if (what === "x86") return compilation.asm;
  return compilation.points.map((point) => ({
    text: `${lineOf(point)}: ${point.reason}${point.fired > 0 ? " (fired)" : ""}`,
    range: point,
  }));
}

function rowsOf(left: Compilation, right: Compilation, what: Comparable): Row[] {
  const topic = what === "x86" ? "mnemonic" : "operator";
  // One more value, block or label renumbers all that follow.
  const unnumbered = (text: string) => text.replace(/\b(v|b|L|deopt)\d+\b/g, "$1");
  return changesBetween(linesOf(left, what), linesOf(right, what), unnumbered).flatMap(
    ({ before, after, same }) =>
      Array.from({ length: Math.max(before.length, after.length) }, (_, index): Row => {
        const [first, second] = [before[index], after[index]];
        const half = (line: IrLine | undefined, change: string, sign: string) => (
          <span class={classes("half", line && !same && change)} title={line?.text}>
            <span class="sign">{line && !same && sign}</span>
            {line?.text}
          </span>
        );
        return {
          range: first?.range ?? second?.range,
          className: classes("split", !same && "differs"),
          term: () => firstTerm(topic, (first ?? second)?.text ?? ""),
          render: () => [half(first, "removed", "−"), half(second, "added", "+")],
        };
      }),
  );
}

import type { Compilation, Deopt, IrLine, PassListing, Report } from "bailout";
import { Pager } from "../parts/Pager.tsx";
import { lookUp } from "../state/glossary.ts";
import { compilationName } from "../state/places.ts";
import { jumpTo, show, view } from "../state/view.ts";

const NEARBY_ITEMS = 500;

/** The props of every view of one compilation. */
export interface Shown {
  report: Report;
  compilation: Compilation;
}

export function CompilationPicker({ report, compilation }: Shown) {
  return (
    <select
      aria-label="Compilation"
      value={compilation.id}
      onChange={({ currentTarget }) => jumpTo(Number(currentTarget.value))}
    >
      {nearby(report.compilations, compilation.id).map((entry) => (
        <option key={entry.id} value={entry.id}>
          {compilationName(entry)}
        </option>
      ))}
    </select>
  );
}

/** The items of a menu around the chosen one. A browser takes seconds to build a menu of many thousands. */
export function nearby<Item>(items: Item[], index: number): Item[] {
  return items.slice(Math.max(0, index - NEARBY_ITEMS), index + NEARBY_ITEMS);
}

export function selectedPass({ passes }: Compilation): number {
  const { pass = -1 } = view.value;
  return passes[pass] ? pass : passes.length - 1;
}

export function passLines(pass: PassListing | undefined): IrLine[] {
  return (pass?.blocks ?? []).flatMap(({ header, lines }) => [
    { text: header, range: null },
    ...lines.map(({ text, range }) => ({ text: `  ${text}`, range })),
  ]);
}

export function PassPicker({ compilation }: { compilation: Compilation }) {
  const { passes } = compilation;
  const current = selectedPass(compilation);
  return (
    <Pager noun="pass" index={current} length={passes.length} onChange={(pass) => show({ pass })}>
      <select
        aria-label="Pass"
        value={current}
        onChange={({ currentTarget }) => show({ pass: Number(currentTarget.value) })}
      >
        {passes.map(({ pass }, index) => (
          <option key={index} value={index} title={lookUp("pass", pass)?.explanation}>
            {index + 1}. {pass}
          </option>
        ))}
      </select>
    </Pager>
  );
}

/** Leafs through the deopts of the whole run, in the order in which they fired. */
export function DeoptPager(props: {
  report: Report;
  deopt: Deopt;
  onChange: (deopt: Deopt, index: number) => void;
}) {
  const { deopts } = props.report;
  if (deopts.length < 2) return null;
  const current = deopts.indexOf(props.deopt);
  const onChange = (index: number) => deopts[index] && props.onChange(deopts[index], index);
  return (
    <Pager noun="deopt" index={current} length={deopts.length} onChange={onChange}>
      deopt {current + 1} of {deopts.length}
    </Pager>
  );
}

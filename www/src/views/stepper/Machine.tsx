import type { Cell, Step } from "bailout";
import { classes } from "../../text.ts";

/** What a flag says of the last computation, if it is 1. */
const FLAGS = {
  OF: "it overflowed",
  SF: "its result was negative",
  ZF: "its result was zero, or two values were equal",
  PF: "it compared with NaN, or left an even number of low bits set",
  CF: "it carried, or the first value was below the second",
};

interface Props {
  step: Step;
  /** The step before, against which changes are marked. */
  previous?: Step;
}

/** Registers, flags and the frame, as they are before a step. */
export function Machine({ step, previous }: Props) {
  const sameCode = previous?.compilation === step.compilation && previous.functionId === step.functionId;
  const before = sameCode ? previous : undefined;
  if (step.compilation === null) {
    return <Cells title="Interpreter frame" cells={step.frame} before={before?.frame} />;
  }
  const inUse = ({ place, bits, variable }: Cell) =>
    !place.startsWith("xmm") || variable || BigInt(bits) !== 0n;
  const flags = Object.entries(FLAGS).map(([flag, meaning]) => {
    const set = step.flags.includes(flag);
    const text = `${flag}=${Number(set)}`;
    const Tag = before && before.flags.includes(flag) !== set ? "mark" : "span";
    return [
      <Tag key={flag} title={`This flag is 1 after a computation if ${meaning}`}>
        {text}
      </Tag>,
      " ",
    ];
  });
  return (
    <div class="machine">
      <div>
        <Cells
          title="Registers"
          cells={step.registers.filter(inUse).map((cell) => nameIfCopy(cell, step))}
          before={before?.registers}
        />
        <p class="flags">
          <span class="muted">Flags</span> {flags}
        </p>
      </div>
      <div>
        <Cells title="Stack" cells={step.frame} before={before?.frame} />
        {step.frame.length === 0 && <p class="muted">The function's own frame is not there at this step.</p>}
      </div>
    </div>
  );
}

/** A deopt table gives one place for each variable. Equal pointers are one object, whereas equal numbers may be chance. */
function nameIfCopy(cell: Cell, step: Step): Cell {
  if (cell.variable || BigInt(cell.bits) % 2n === 0n) return cell;
  const original = [...step.registers, ...step.frame].find(
    ({ variable, type, bits }) => variable && type === "tagged" && bits === cell.bits,
  );
  return original
    ? { ...cell, variable: `(the same as ${original.variable?.replace(/^\((.*)\)$/, "$1")})` }
    : cell;
}

/** A role such as "(argument x)" is no variable, so it stands behind those that have the value. */
function meaningOf({ variable, aliases, value }: Cell): string {
  const equation = (...terms: (string | null)[]) => terms.filter(Boolean).join(" = ");
  const isRole = variable?.startsWith("(") && aliases.length > 0;
  return isRole ? `${equation(...aliases, value)} ${variable}` : equation(variable, ...aliases, value);
}

function Cells({ title, cells, before }: { title: string; cells: Cell[]; before?: Cell[] }) {
  return (
    <table class="cells">
      <caption>{title}</caption>
      <tbody>
        {cells.map((cell) => {
          const { place, bits, variable, value } = cell;
          const meaning = meaningOf(cell);
          const changed = before && before.find((old) => old.place === place)?.bits !== bits;
          return (
            <tr key={place}>
              <th scope="row">{place}</th>
              <td>{changed ? <mark title="Changed by the last instruction">{bits}</mark> : bits}</td>
              <td class={classes("meaning", variable && value ? "variable" : "muted")} title={meaning}>
                {meaning}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

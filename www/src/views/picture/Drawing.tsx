import type { Point } from "bailout";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { classes, count } from "../../text.ts";
import { type FrameRow, isWrong, type Section } from "../frames.ts";
import { keepInSight } from "./in-sight.ts";
import { Links } from "./Links.tsx";
import { type Cell, type Layout, type Line, layOut, type Unfolded } from "./layout.ts";
import { labelOf, titleOf } from "./narration.ts";

interface Props {
  point: Point;
  fired: boolean;
  layout: Layout;
  unfold: (of: Section | "objects") => void;
  current?: FrameRow;
  /** How many rows have been rebuilt so far, by their `order`. */
  rebuilt: number;
  /** Whether to keep the current row in sight. */
  follows: boolean;
  onPick: (row: FrameRow) => void;
}

export function useLayout(sections: Section[], wanted?: FrameRow) {
  const [unfolded, setUnfolded] = useState<Unfolded>(new Map());
  const layout = useMemo(() => layOut(sections, unfolded, wanted), [sections, unfolded, wanted]);
  const unfold = (of: Section | "objects") =>
    setUnfolded(new Map(unfolded).set(of, (unfolded.get(of) ?? 0) + 1));
  return { layout, unfold };
}

/** The machine's registers and stack, the interpreter's frames, and the deopt table's rows as arrows between them. */
export function Drawing(props: Props) {
  const { point, layout, current, rebuilt, follows } = props;
  const drawing = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const part = rebuilt === 0 ? drawing.current : drawing.current?.querySelector(".slot.active");
    if (follows && part) keepInSight(part);
  }, [current, follows, rebuilt === 0]);
  const stateOf = (row: FrameRow) =>
    classes(row === current && "active", row.order >= rebuilt && "waiting", isWrong(row) && "wrong");
  const unfold: Props["unfold"] = (of) => {
    // The button is about to go, and would take the focus with it.
    drawing.current?.focus({ preventScroll: true });
    props.unfold(of);
  };
  const wires = layout.cells.flatMap((cell) =>
    cell.kind === "read" ? cell.readers.map(({ y, row }) => ({ from: cell.y + 0.5, to: y + 0.5, row })) : [],
  );
  const links = layout.links.map(({ from, to }) => ({ from: from.y, to, active: from.row === current }));
  return (
    <div class={classes("drawing", links.length > 0 && "linked")} ref={drawing} tabIndex={-1}>
      <div class="sides-of-deopt">
        <span>
          Machine<span class="wide">: 1 frame</span>
        </span>
        <span>
          <span class="wide">The deopt </span>table
        </span>
        <span>
          Interpreter<span class="wide">: {count(point.frames.length, "frame")}</span>
        </span>
      </div>
      <div class="grid" style={{ "--rows": layout.height }}>
        {layout.cells.map((cell) => (
          <MachineCell key={cell.y} cell={cell} current={current} />
        ))}
        <svg class="wires" viewBox={`0 0 1 ${layout.height}`} preserveAspectRatio="none" aria-hidden="true">
          {wires
            .sort((a, b) => Number(a.row === current) - Number(b.row === current))
            .map(({ from, to, row }) => (
              <path key={to} class={stateOf(row)} d={`M0 ${from}C0.55 ${from} 0.45 ${to} 1 ${to}`} />
            ))}
        </svg>
        {layout.lines.map((line) => (
          <InterpreterLine key={line.y} {...props} line={line} stateOf={stateOf} unfold={unfold} />
        ))}
        <Links links={links} height={layout.height} />
      </div>
    </div>
  );
}

function MachineCell({ cell, current }: { cell: Cell; current?: FrameRow }) {
  const style = { gridRow: cell.y + 1 };
  if (cell.kind === "title") {
    return (
      <div class="box-title in-machine" style={style}>
        <b>{cell.text}</b>
      </div>
    );
  }
  const bits = cell.kind === "read" ? cell.readers[0].row.rebuilt?.bits : cell.note;
  const active = cell.kind === "read" && cell.readers.some(({ row }) => row === current);
  return (
    <div
      class={classes("box in-machine", cell.kind === "unread" && "unused", active && "active")}
      style={style}
    >
      <span>{cell.place}</span>
      <span title={bits}>{bits}</span>
    </div>
  );
}

function InterpreterLine(props: Props & { line: Line; stateOf: (row: FrameRow) => string }) {
  const { line, point, fired, current, rebuilt, unfold, onPick, stateOf } = props;
  const style = { gridRow: line.y + 1 };
  if (line.kind === "title") {
    const [name, role] = titleOf(line.section, point, fired);
    return (
      <div class="box-title" style={style} title={`${name}, ${role}`}>
        <span>
          <b>{name}</b>, {role}
        </span>
      </div>
    );
  }
  if (line.kind === "more") {
    return (
      <button type="button" class="box unused show-more" style={style} onClick={() => unfold(line.of)}>
        Show {count(line.count, line.of === "objects" ? "more object" : "more value")}
      </button>
    );
  }
  if (line.kind === "absent") {
    const names = line.rows.map(({ entry }) => entry.name).join(", ");
    return (
      <div
        class={classes("box slot unused", current && line.rows.includes(current) && "active")}
        style={style}
      >
        <span title={names}>{names}</span>
        <span>{line.why}</span>
      </div>
    );
  }
  const { row, section } = line;
  const [type, action] = labelOf(row, section);
  const value = row.order < rebuilt ? row.rebuilt : undefined;
  const constant = !fired && row.entry.storage === "constant" && row.entry.location.replace("constant ", "");
  return (
    <>
      <div class={classes("arrow", stateOf(row))} style={style}>
        <span>
          {type}
          <span class="wide">{action}</span>
        </span>
      </div>
      <button
        type="button"
        class={classes("box slot", stateOf(row))}
        style={style}
        tabIndex={-1}
        onClick={() => onPick(row)}
      >
        <span title={row.entry.name}>{row.entry.name}</span>
        <span title={value?.value}>{value?.value ?? constant}</span>
        {value && value.check !== "unchecked" && (
          <span class={`check ${value.check}`} title={CHECKS[value.check]}>
            {value.check === "passed" ? "✓" : "✗"}
          </span>
        )}
      </button>
    </>
  );
}

const CHECKS = {
  passed: "A run in the interpreter alone has the same value here.",
  mismatch: "A run in the interpreter alone has another value here.",
};

import { limits } from "virtual:engine-facts";
import { batch, signal } from "@preact/signals";
import type { Deopt, Finding } from "bailout";
import { type Place, pin } from "./linking.ts";
import { fieldsOf } from "./storage.ts";

export const TABS = {
  findings: "Findings",
  table: "Deopt table",
  bytecode: "Bytecode",
  ir: "IR",
  graph: "Graph",
  x86: "x86",
  shapes: "Shapes",
  compare: "Compare",
  v8: "V8",
};
export const DEOPT_FORMS = { picture: "Picture", table: "Table" };
export const IR_FORMS = { ssa: "SSA", diff: "Changes", cps: "CPS" };
export const COMPARABLES = { x86: "x86", ir: "Lowered IR", points: "Deopt points" };

/** What the page shows of a report. A permalink carries it, so fields may be added but not changed. */
export interface View {
  tab?: keyof typeof TABS;
  /** The `identity` of the finding that is open; the first by default, and none if it is empty. */
  finding?: string;
  /** Whether the source marks every deopt point. By default that of a short experiment does. */
  allPoints?: boolean;
  compilation?: number;
  point?: number;
  /** An index into the report's deopts, for a point that fired more than once. */
  deopt?: number;
  /** While stepping through that deopt: how far past its guard, in steps. */
  step?: number;
  /** How far the record of steps reaches: the engine's `stepReach`. */
  reach?: number;
  /** Where the listings open. From then on, `pinned` knows. */
  place?: Place;
  /** The name of the file that the editor opens at. From then on, `chosenFile` knows. */
  file?: string;
  function?: number;
  /** An index into the compilation's passes; the last by default. */
  pass?: number;
  form?: keyof typeof IR_FORMS;
  /** How a deopt's frames are shown; by default as the reader last chose. */
  frames?: keyof typeof DEOPT_FORMS;
  /** Whether the x86 has the live ranges beside it. */
  ranges?: true;
  /** The other side of the comparison: "compilation:2", "disable:gvn", "bug:untyped-frames" or "defaults". */
  against?: string;
  compare?: keyof typeof COMPARABLES;
}

export const view = signal<View>({});

export function show(changes: View) {
  view.value = { ...view.value, ...changes };
}

export function selectPoint(compilation: number, point?: number, deopt?: number) {
  show({ compilation, point, deopt, step: undefined, function: undefined });
}

/** Selects a point from outside the source, so that the source and the listings scroll to it. */
export function jumpTo(compilation: number, point?: number, deopt?: number) {
  pin(undefined);
  selectPoint(compilation, point, deopt);
}

export function showCompilation(compilation: number) {
  batch(() => {
    jumpTo(compilation);
    if (!["ir", "graph", "compare"].includes(view.value.tab ?? "")) show({ tab: "x86" });
  });
}

export function showDeopt({ compilation, point }: Deopt, index: number) {
  batch(() => {
    jumpTo(compilation, point, index);
    show({ tab: "table" });
  });
}

/** Opens a finding, which the source and the other views then follow. Without one, closes them all. */
export function showFinding(finding: Finding | undefined) {
  batch(() => {
    pin(undefined);
    forgetSelection();
    show({ tab: "findings", finding: finding?.identity ?? "" });
  });
}

/** For a text that replaces the whole program. A listing that was chosen stays. */
export function letRunChooseTab() {
  if (view.value.tab === "table" || view.value.tab === "findings")
    show({ tab: undefined, finding: undefined });
}

export function stepThrough({ compilation, point }: Deopt, index: number) {
  show({ tab: "table", compilation, point, deopt: index, step: 0, reach: undefined, function: undefined });
}

export const NO_SELECTION: View = {
  compilation: undefined,
  point: undefined,
  deopt: undefined,
  step: undefined,
  function: undefined,
};

export function forgetSelection() {
  show(NO_SELECTION);
}

/** Takes from a link or lesson only the fields that make sense. */
export function readView(stored: unknown): View {
  const fields = fieldsOf(stored);
  const index = (value: unknown) =>
    typeof value === "number" && Number.isInteger(value) && Math.abs(value) < 2 ** 31 ? value : undefined;
  const text = (value: unknown) => (typeof value === "string" ? value : undefined);
  const keyOf = <Table extends object>(table: Table, value: unknown) =>
    typeof value === "string" && Object.hasOwn(table, value) ? (value as keyof Table) : undefined;
  const [file = 0, line, column, endColumn] = ["file", "line", "column", "endColumn"].map((key) =>
    index(fieldsOf(fields.place)[key]),
  );
  const expression = line && column && endColumn ? { column, endLine: line, endColumn } : {};
  return {
    tab: keyOf(TABS, fields.tab),
    finding: text(fields.finding),
    allPoints: typeof fields.allPoints === "boolean" ? fields.allPoints : undefined,
    compilation: index(fields.compilation),
    point: index(fields.point),
    deopt: index(fields.deopt),
    step: index(fields.step),
    reach: [4, limits.stepReach].find((reach) => reach === fields.reach),
    place: line ? { file, line, ...expression } : undefined,
    file: text(fields.file),
    function: index(fields.function),
    pass: index(fields.pass),
    form: keyOf(IR_FORMS, fields.form),
    frames: keyOf(DEOPT_FORMS, fields.frames),
    ranges: fields.ranges === true || undefined,
    against: text(fields.against),
    compare: keyOf(COMPARABLES, fields.compare),
  };
}

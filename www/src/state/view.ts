import { signal } from "@preact/signals";
import type { Deopt } from "bailout";

export const TABS = {
  table: "Deopt table",
  bytecode: "Bytecode",
  ir: "IR",
  graph: "Graph",
  x86: "x86",
  shapes: "Shapes",
  compare: "Compare",
};
export const IR_FORMS = { ssa: "SSA", diff: "Changes", cps: "CPS" };
export const COMPARABLES = { x86: "x86", ir: "Lowered IR", points: "Deopt points" };

/** What the page shows of a report. A permalink carries it, so fields may be added but not changed. */
export interface View {
  tab?: keyof typeof TABS;
  compilation?: number;
  point?: number;
  /** An index into the report's deopts, for a point that fired more than once. */
  deopt?: number;
  /** While stepping through that deopt: how far past its guard, in steps. */
  step?: number;
  function?: number;
  /** An index into the compilation's passes; the last by default. */
  pass?: number;
  form?: keyof typeof IR_FORMS;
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

export function stepThrough({ compilation, point }: Deopt, index: number) {
  show({ tab: "table", compilation, point, deopt: index, step: 0, function: undefined });
}

export function forgetSelection() {
  show({ compilation: undefined, point: undefined, deopt: undefined, step: undefined, function: undefined });
}

/** Takes from a link or lesson only the fields that make sense. */
export function readView(stored: unknown): View {
  const fields: Record<string, unknown> = typeof stored === "object" ? { ...stored } : {};
  const index = (value: unknown) =>
    typeof value === "number" && Number.isInteger(value) && Math.abs(value) < 2 ** 31 ? value : undefined;
  const keyOf = <Table extends object>(table: Table, value: unknown) =>
    typeof value === "string" && Object.hasOwn(table, value) ? (value as keyof Table) : undefined;
  return {
    tab: keyOf(TABS, fields.tab),
    compilation: index(fields.compilation),
    point: index(fields.point),
    deopt: index(fields.deopt),
    step: index(fields.step),
    function: index(fields.function),
    pass: index(fields.pass),
    form: keyOf(IR_FORMS, fields.form),
    against: typeof fields.against === "string" ? fields.against : undefined,
    compare: keyOf(COMPARABLES, fields.compare),
  };
}

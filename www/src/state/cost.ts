// How the page names and writes costs.
import type { CostParts } from "bailout";
import { withCommas } from "../text.ts";

export const PARTS: Record<keyof CostParts, { name: string; explanation: string }> = {
  x86: { name: "x86", explanation: "The instructions that optimized code ran. They are counted." },
  interpreter: { name: "interpreter", explanation: "Running bytecode. This is an estimate." },
  runtime: {
    name: "runtime calls",
    explanation: "Built-in functions, and the slow paths of either tier. This is an estimate.",
  },
  allocation: {
    name: "allocation",
    explanation: "Making objects outside of x86, and collecting all of them. This is an estimate.",
  },
  compiling: { name: "compiling", explanation: "Turning hot functions into x86. This is an estimate." },
  deopts: { name: "deopts", explanation: "Going back from x86 to the interpreter. This is an estimate." },
};

/** Those that cost anything, in a fixed order. */
export function partsOf(parts: CostParts) {
  const keys = Object.keys(PARTS) as (keyof CostParts)[];
  return keys.map((key) => ({ key, ...PARTS[key], cost: parts[key] })).filter(({ cost }) => cost > 0);
}

export function describeParts(parts: CostParts, total: number): string {
  return partsOf(parts)
    .map(({ name, cost }) => `${name} ${percent(cost, total)}`)
    .join(", ");
}

const SCALES = [
  [1e12, "T"],
  [1e9, "G"],
  [1e6, "M"],
] as const;

/** Such as "930", "48,200" or "9.41 M". */
export function amount(number: number): string {
  const rounded = Number(number.toPrecision(3));
  const [scale, unit] = SCALES.find(([scale]) => rounded >= scale) ?? [];
  return scale ? `${rounded / scale} ${unit}` : withCommas(Math.round(rounded));
}

export function percent(part: number, total: number): string {
  const share = total > 0 ? (100 * part) / total : 0;
  return share > 0 && share < 1 ? "<1%" : `${Math.round(share)}%`;
}

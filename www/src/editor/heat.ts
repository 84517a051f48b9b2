// Each line's share of the run's cost, in the gutter.
import { RangeSet, type Text } from "@codemirror/state";
import { GutterMarker } from "@codemirror/view";
import type { LineCost, Profile } from "bailout";
import { amount, describeParts, percent } from "../state/cost.ts";

const LEAST_SHARE = 0.01;

export function heatOf(text: Text, file: number, { lines, cost }: Profile): RangeSet<GutterMarker> {
  const hot = lines.filter(
    (line) => line.file === file && line.line <= text.lines && line.cost >= LEAST_SHARE * cost,
  );
  return RangeSet.of(
    hot.map((line) => new Heat(line, cost).range(text.line(Math.max(1, line.line)).from)),
    true,
  );
}

class Heat extends GutterMarker {
  constructor(
    readonly line: LineCost,
    readonly total: number,
  ) {
    super();
  }

  override eq(other: Heat): boolean {
    return other.line === this.line;
  }

  override toDOM(): HTMLElement {
    const { cost, parts } = this.line;
    const heat = Object.assign(document.createElement("span"), {
      className: "heat",
      textContent: percent(cost, this.total),
      title: `This line costs ${amount(cost)} instructions: ${describeParts(parts, cost)}`,
    });
    heat.style.setProperty("--share", `${(100 * cost) / this.total}%`);
    return heat;
  }
}

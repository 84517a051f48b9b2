import type { CostParts } from "bailout";
import { amount, describeParts, partsOf, percent } from "../../state/cost.ts";

interface Props {
  parts: CostParts;
  total: number;
}

/** A cost, divided into its parts. `scale` is the cost that would fill the whole width. */
export function CostBar({ parts, total, scale = total }: Props & { scale?: number }) {
  return (
    <div class="cost-bar" role="img" aria-label={describeParts(parts, total)}>
      {partsOf(parts).map(({ key, name, cost }) => (
        <span
          key={key}
          class={`part-${key}`}
          style={{ width: `${(100 * cost) / scale}%` }}
          title={`${name}: ${amount(cost)}, ${percent(cost, total)}`}
        />
      ))}
    </div>
  );
}

export function CostLegend({ parts, total }: Props) {
  return (
    <ul class="cost-legend" aria-label="Parts of the cost">
      {partsOf(parts).map(({ key, name, explanation, cost }) => (
        <li key={key} title={explanation}>
          <span class={`swatch part-${key}`} />
          {name} <strong>{percent(cost, total)}</strong>
        </li>
      ))}
    </ul>
  );
}

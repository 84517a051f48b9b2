import { useState } from "preact/hooks";
import { withCommas } from "../text.ts";

/** The first few of many items or characters, and a button that shows more of them. */
export function useFirst<Items extends string | unknown[]>(items: Items, step: number) {
  const [limit, setLimit] = useState(step);
  const more = items.length > limit && (
    <button type="button" class="more" onClick={() => setLimit(limit * 2)}>
      Show more ({withCommas(items.length - limit)} left)
    </button>
  );
  return [items.slice(0, limit) as Items, more] as const;
}

import { useState } from "preact/hooks";

/** The first few of many items, and a button that shows more of them. */
export function useFirst<Item>(items: Item[], step: number) {
  const [limit, setLimit] = useState(step);
  const more = items.length > limit && (
    <button type="button" class="more" onClick={() => setLimit(limit * 2)}>
      Show more ({(items.length - limit).toLocaleString("en")} left)
    </button>
  );
  return [items.slice(0, limit), more] as const;
}

import type { SourceRange } from "bailout";
import { inScript, lights, pinned } from "../state/linking.ts";
import { lineOf } from "../text.ts";

/** "line 3", which lights up the range in the source and scrolls there. */
export function LineLink({ range }: { range: SourceRange }) {
  if (!inScript(range)) return <>{lineOf(range)}</>;
  const pin = () => {
    pinned.value = range;
  };
  return (
    <button type="button" class="link" onClick={pin} {...lights(range)}>
      {lineOf(range)}
    </button>
  );
}

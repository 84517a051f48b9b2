import type { SourceRange } from "bailout";
import { inScript, lights, pin } from "../state/linking.ts";
import { lineOf } from "../state/places.ts";

/** "line 3", which lights up the range in the source and scrolls there. */
export function LineLink({ range }: { range: SourceRange }) {
  if (!inScript(range)) return <>{lineOf(range)}</>;
  return (
    <button type="button" class="link" onClick={() => pin(range)} {...lights(range)}>
      {lineOf(range)}
    </button>
  );
}

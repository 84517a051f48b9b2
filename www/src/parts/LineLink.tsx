import type { SourceRange } from "bailout";
import { goTo, inScript, lights } from "../state/linking.ts";
import { lineOf } from "../state/places.ts";

/** "line 3", which lights up the range in the source and moves the caret there. With `toEdit`, the focus follows. */
export function LineLink({ range, toEdit = false }: { range: SourceRange; toEdit?: boolean }) {
  if (!inScript(range)) return <>{lineOf(range)}</>;
  return (
    <button type="button" class="link" onClick={() => goTo(range, toEdit)} {...lights(range)}>
      {lineOf(range)}
    </button>
  );
}

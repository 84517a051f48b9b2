// Turns a listing to the function that holds the place which was picked in the source.
import type { Compilation, FunctionReport, Report, SourceRange } from "bailout";
import { useLayoutEffect } from "preact/hooks";
import { Prose } from "../parts/Prose.tsx";
import { isAt, type Place, pinned } from "../state/linking.ts";
import { selectPoint, show, view } from "../state/view.ts";
import { code } from "../text.ts";
import type { Shown } from "./pickers.tsx";

/** Shows a compilation that has the picked place, or says that there is none. */
export function FollowPlace({ report, compilation }: Shown) {
  const place = pinned.value;
  const owner = place && functionAt(report, place);
  const hasPlace = ({ asm }: Compilation) => asm.some(({ range }) => isAt(range, place));
  const hasOwner = ({ id, functionId }: Compilation) =>
    functionId === owner?.id || owner?.inlinedInto.includes(id);
  const stays = !owner || hasPlace(compilation);
  const candidates = stays ? [] : [compilation, ...report.compilations.toReversed()].filter(hasOwner);
  const own = candidates.filter(({ functionId }) => functionId === owner?.id);
  const better = own.find(hasPlace) ?? candidates.find(hasPlace) ?? candidates[0];
  useLayoutEffect(() => {
    // The stepper picks each place that it passes, and must not be left for that.
    if (better && better !== compilation && view.value.step === undefined) selectPoint(better.id);
  }, [place]);
  if (stays || better) return null;
  const name = owner.topLevel ? "The code outside all functions" : code(owner.name);
  return (
    <p class="legend" role="status">
      <Prose
        text={`**${name} was never optimized,** so nothing here comes from line ${place.line}. The Bytecode tab shows how it ran.`}
      />
    </p>
  );
}

/** The same for the bytecode, which every function has. */
export function useFunctionAtPlace(report: Report, shown: FunctionReport | undefined) {
  const place = pinned.value;
  useLayoutEffect(() => {
    if (!place || shown?.bytecode.some(({ range }) => isAt(range, place))) return;
    const owner = functionAt(report, place);
    if (owner && owner !== shown) show({ function: owner.id });
  }, [place]);
}

/** The innermost function around a place. A line that several share belongs to one that has code on it. */
function functionAt({ functions }: Report, place: Place): FunctionReport | undefined {
  const around = functions.filter(
    ({ range, topLevel }) => range.file === place.file && (topLevel || spans(range, place)),
  );
  const start = ({ range, topLevel }: FunctionReport) => (topLevel ? 0 : range.line + range.column / 2 ** 24);
  around.sort((a, b) => start(b) - start(a));
  const isHeader = around[0]?.range.line === place.line && !("column" in place);
  return isHeader
    ? around[0]
    : (around.find(({ bytecode }) => bytecode.some(({ range }) => isAt(range, place))) ?? around[0]);
}

function spans({ line, endLine }: SourceRange, place: Place): boolean {
  return line <= place.line && place.line <= endLine;
}

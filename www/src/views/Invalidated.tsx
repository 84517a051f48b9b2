import type { Invalidation } from "bailout";
import { LineLink } from "../parts/LineLink.tsx";
import { Prose } from "../parts/Prose.tsx";
import { compilationName } from "../state/places.ts";
import { CompilationFacts } from "./CompilationFacts.tsx";
import type { Shown } from "./pickers.tsx";

/** Stands in for the deopt table where code was thrown away without any of its points firing. */
export function Invalidated({ invalidation, ...shown }: Shown & { invalidation: Invalidation }) {
  const { range, text, assumption, reason } = invalidation;
  return (
    <div class="document">
      <h2 class="headline">
        Invalidated: {reason} · {compilationName(shown.compilation)}
      </h2>
      <p class="callout">
        <strong>This code was invalidated</strong>
        {range && [" on ", <LineLink key="line" range={range} />]}: <Prose text={text} />
      </p>
      <p>
        {assumption && <Prose linked text={`The compiler had assumed that ${assumption}. `} />}
        <Prose
          linked
          text="No guard failed, and no call returned into this code afterwards, so there was no frame to rebuild. The code was thrown away, and the next call ran in the interpreter."
        />
      </p>
      <CompilationFacts {...shown} />
    </div>
  );
}

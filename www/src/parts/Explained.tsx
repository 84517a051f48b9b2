import type { Topic } from "bailout";
import { entryOf, explained, lookUp } from "../state/glossary.ts";
import { showEntry } from "../state/help.ts";
import { classes } from "../text.ts";

/** A name that explains itself on hover or focus, and leads to its entry in the glossary. */
export function Explained({ topic, name, className }: { topic: Topic; name: string; className?: string }) {
  const term = lookUp(topic, name);
  if (!term) return <span class={className}>{name}</span>;
  const explain = () => {
    explained.value = term;
  };
  return (
    <button
      type="button"
      class={classes("term", className)}
      title={term.explanation}
      onMouseEnter={explain}
      onFocus={explain}
      onClick={() => showEntry(entryOf(term))}
    >
      {name}
    </button>
  );
}

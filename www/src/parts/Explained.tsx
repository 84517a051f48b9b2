import type { Topic } from "bailout";
import { explained, lookUp } from "../state/glossary.ts";
import { classes } from "../text.ts";

/** A name that explains itself on hover, focus or tap. */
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
      onClick={explain}
    >
      {name}
    </button>
  );
}

// Turns the glossary's words in a text into links to their entries.
import type { ComponentChildren } from "preact";
import { CONCEPTS } from "../help/concepts.ts";
import { entryOf, explained, lookUp } from "../state/glossary.ts";
import { showEntry, TERM_PREFIX } from "../state/help.ts";

const byWord = new Map(
  CONCEPTS.flatMap((concept) =>
    [concept.name, ...(concept.also ?? [])].map((word) => [word.toLowerCase(), concept] as const),
  ),
);
const longestFirst = [...byWord.keys()].sort((a, b) => b.length - a.length);
const WORDS = new RegExp(`(?<![\\w-])((?:${longestFirst.join("|")})s?)(?![\\w-])`, "i");

/** Links each term where it first comes. `linked` holds those that have come, in any piece of the text. */
export function withTerms(text: string, linked: Set<string>): ComponentChildren {
  return text.split(WORDS).map((piece, index) => {
    const word = piece.toLowerCase();
    const concept = index % 2 === 1 ? (byWord.get(word) ?? byWord.get(word.slice(0, -1))) : undefined;
    if (!concept || linked.has(concept.name)) return piece;
    linked.add(concept.name);
    return (
      <TermLink key={index} entry={concept.name} name={concept.name} explanation={concept.text}>
        {piece}
      </TermLink>
    );
  });
}

/** A link too, if it is the reason of a deopt or the name of an operator. */
export function LinkedCode({ text }: { text: string }) {
  const term = lookUp("reason", text) ?? (/^[A-Z]/.test(text) ? lookUp("operator", text) : undefined);
  if (!term) return <code>{text}</code>;
  return (
    <TermLink entry={entryOf(term)} {...term}>
      <code>{text}</code>
    </TermLink>
  );
}

interface Props {
  entry: string;
  name: string;
  explanation: string;
  children: ComponentChildren;
}

function TermLink({ entry, name, explanation, children }: Props) {
  const explain = () => {
    explained.value = { name, explanation };
  };
  // A button could not break at the end of a line. The address stays as it is, since it names the program.
  const onClick = (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
    showEntry(entry);
  };
  return (
    <a
      class="term-link"
      href={TERM_PREFIX + encodeURIComponent(entry)}
      title={explanation.replaceAll("`", "")}
      onMouseEnter={explain}
      onFocus={explain}
      onClick={onClick}
    >
      {children}
    </a>
  );
}

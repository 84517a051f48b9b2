import type { Topic } from "bailout";
import { useEffect, useRef } from "preact/hooks";
import { Prose } from "../parts/Prose.tsx";
import { entryOf, termsOf } from "../state/glossary.ts";
import { lessonNamed } from "../state/lessons.ts";
import { classes } from "../text.ts";
import { CONCEPTS } from "./concepts.ts";

const TOPICS: Record<Topic, string> = {
  reason: "Reasons for a deopt",
  "deopt-kind": "Kinds of deopt",
  "machine-type": "Types in a deopt table",
  tier: "When code is compiled",
  optimization: "Optimizations that you can turn off",
  bug: "Bugs that you can put in",
  opcode: "Bytecode",
  pass: "The compiler's passes",
  operator: "Operators of the IR",
  mnemonic: "x86 instructions and runtime calls",
};

interface Entry {
  id: string;
  name: string;
  text: string;
  also?: string[];
  lesson?: string;
}

export function Glossary({ search, wanted }: { search: string; wanted?: string }) {
  const sought = search.trim().toLowerCase();
  const isNamed = ({ name, also = [] }: Entry) => [name, ...also].join("\n").toLowerCase().includes(sought);
  const matching = (entries: Entry[]) => [
    ...entries.filter(isNamed),
    ...entries.filter((entry) => !isNamed(entry) && entry.text.toLowerCase().includes(sought)),
  ];
  const concepts = matching(CONCEPTS.map((concept) => ({ ...concept, id: concept.name })));
  const groups = Object.entries(TOPICS)
    .map(([topic, title]) => {
      const terms = termsOf(topic as Topic);
      const entries = terms.map((term) => ({ id: entryOf(term), name: term.name, text: term.explanation }));
      return { title, entries: matching(entries) };
    })
    .filter(({ entries }) => entries.length > 0);
  return (
    <>
      {concepts.length + groups.length === 0 && <p role="status">No entry has “{search}” in it.</p>}
      <Entries entries={concepts} wanted={wanted} />
      {groups.map(({ title, entries }) => (
        <details key={title} open={sought !== "" || entries.some(({ id }) => id === wanted)}>
          <summary>{title}</summary>
          <Entries entries={entries} wanted={wanted} />
        </details>
      ))}
    </>
  );
}

function Entries({ entries, wanted }: { entries: Entry[]; wanted?: string }) {
  const target = useRef<HTMLDivElement>(null);
  useEffect(() => {
    target.current?.focus({ preventScroll: true });
    target.current?.scrollIntoView({ block: "center" });
  }, [wanted]);
  if (entries.length === 0) return null;
  return (
    <dl class="entries">
      {entries.map(({ id, name, text, lesson: lessonName }) => {
        const lesson = lessonNamed(lessonName);
        return (
          <div
            key={id}
            class={classes(id === wanted && "wanted")}
            {...(id === wanted && { ref: target, tabIndex: -1 })}
          >
            <dt>{name}</dt>
            <dd>
              <Prose linked about={id} text={text} />{" "}
              {lesson && (
                <a
                  href={`#lesson=${lesson.name}`}
                  onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
                >
                  Lesson {lesson.number}
                </a>
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

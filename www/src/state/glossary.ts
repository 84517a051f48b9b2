import { computed, signal } from "@preact/signals";
import type { Term, Topic } from "bailout";
import { ask } from "../engine/client.ts";

const terms = signal<Term[]>([]);
const byName = computed(() => new Map(terms.value.map((term) => [entryOf(term), term])));

/** The term that the pointer or the focus is on; the inspector's last line explains it. */
export const explained = signal<Pick<Term, "name" | "explanation"> | undefined>(undefined);

export async function loadGlossary() {
  // If the engine does not load, the first run says so.
  terms.value = await ask("glossary").catch(() => []);
}

export function termsOf(topic: Topic): Term[] {
  return terms.value.filter((term) => term.topic === topic);
}

/** The id of its entry in Help. */
export function entryOf({ topic, name }: Term): string {
  return `${topic} ${name}`;
}

export function lookUp(topic: Topic, name: string): Term | undefined {
  return byName.value.get(`${topic} ${name}`);
}

/** The first word of a listing's line that the glossary knows; the callee, if that is the runtime. */
export function firstTerm(topic: Topic, line: string): Term | undefined {
  for (const [word] of [...line.matchAll(/\w+\.\w+/g), ...line.matchAll(/\w+/g)]) {
    const term = lookUp(topic, word);
    if (term) return term;
  }
}

/** The event handler that explains a line while the pointer is on it. */
export function explains(topic: Topic, line: string) {
  return {
    onPointerMove: () => {
      explained.value = firstTerm(topic, line);
    },
  };
}

import { signal } from "@preact/signals";

export const TERM_PREFIX = "#term=";
export const HELP_PAGES = { glossary: "Glossary", keys: "Keys", v8: "Differences from V8" };

/** What Help shows, while it is open. `entry` is the id of one of the glossary's. */
export const help = signal<{ page: keyof typeof HELP_PAGES; entry?: string } | undefined>(undefined);

export function showEntry(entry: string) {
  help.value = { page: "glossary", entry };
}

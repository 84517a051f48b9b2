// What each entry of the tab's history shows. Browsers ration writes to an entry's own state, and allow none once
// it has been left, so that holds only an id.
import type { DraftContent } from "./drafts.ts";
import { fieldsOf, load, store } from "./storage.ts";
import type { View } from "./view.ts";

export interface Shown {
  program: DraftContent;
  view: View;
  draft?: string;
  experiment?: boolean;
  link?: boolean;
  /** The build of the page that showed it. */
  build: string;
}

/** As many as a browser keeps. */
const MAX_ENTRIES = 50;

/** The one that changed last comes last. */
const entries = new Map<string, Shown>();
/** None until the program that the address names is open. */
let current: string | undefined;

/** Whatever is shown from now on belongs to a new entry. Without an address, it takes the place of this one. */
export function startEntry(hash?: string) {
  current = `${Date.now()}-${Math.random()}`;
  if (hash === undefined) history.replaceState({ entry: current }, "");
  else history.pushState({ entry: current }, "", location.pathname + location.search + hash);
}

/** Turns to the entry that the browser has gone to. Returns what it showed, unless it is new. */
export function resumeEntry(): Shown | undefined {
  const id = String(fieldsOf(history.state).entry);
  const shown = entries.get(id) ?? new Map(storedEntries()).get(id);
  current = shown && id;
  return shown;
}

export function remember(shown: Shown) {
  if (!current) return;
  entries.delete(current);
  entries.set(current, shown);
  for (const id of [...entries.keys()].slice(0, -MAX_ENTRIES)) entries.delete(id);
}

/** For after a reload. The oldest entries make room for the others, and then open as their addresses do. */
export function saveEntries() {
  let kept = [...storedEntries().filter(([id]) => !entries.has(id)), ...entries].slice(-MAX_ENTRIES);
  while (!store("history", kept, "sessionStorage") && kept.length > 0)
    kept = kept.slice(Math.ceil(kept.length / 2));
}

function storedEntries(): [string, Shown][] {
  const list = load("history", "sessionStorage");
  return Array.isArray(list) ? list : [];
}

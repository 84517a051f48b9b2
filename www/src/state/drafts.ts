// Later releases must open these as they are, so the key and the fields stay. Only the user removes a draft.
import { computed, signal } from "@preact/signals";
import type { Options } from "bailout";
import { count } from "../text.ts";
import { load, store } from "./storage.ts";

/** Editing a link, a lesson or a file starts a draft of its own, so it overwrites no earlier work. */
export interface Draft {
  /** Starts with the time at which it was made. */
  id: string;
  source: string;
  /** What the source may import. Its own name is in the options. */
  files?: Record<string, string>;
  options: Options;
  note: string;
  lesson?: string;
}

const stored = signal(loadDrafts());
/** Those that the browser did not take. They last as long as the tab. */
const unsaved = signal<Draft[]>([]);

/** The one edited last comes first. */
export const drafts = computed(() => [...unsaved.value, ...stored.value.filter(({ id }) => isSaved(id))]);
export const allSaved = computed(() => unsaved.value.length === 0);

export function isSaved(id: string): boolean {
  return !unsaved.value.some((draft) => draft.id === id);
}

/** Returns the draft's id: a new one if it had none, or if another tab has changed that draft meanwhile. */
export function saveDraft(knownId: string | undefined, content: Omit<Draft, "id">): string {
  const current = loadDrafts();
  const [theirs, ours] = [current, stored.value].map((list) => list.find(({ id }) => id === knownId));
  const taken = workIn(theirs) !== workIn(ours);
  const id = knownId && !taken ? knownId : `${Date.now()}-${Math.random()}`;
  const draft = { ...content, id };
  const withDraft = [draft, ...without(current, id)];
  const saved = store("drafts", withDraft);
  stored.value = saved ? withDraft : current;
  unsaved.value = [...(saved ? [] : [draft]), ...without(unsaved.value, knownId)];
  return id;
}

export function deleteDraft(id: string) {
  stored.value = without(loadDrafts(), id);
  store("drafts", stored.value);
  unsaved.value = without(unsaved.value, id);
  // There may be room for these now.
  for (const draft of unsaved.value) saveDraft(draft.id, draft);
}

/** The start of each one's source, and its date where that does not tell it from the others. */
export function titlesOf(list: Draft[]): string[] {
  const starts = list.map(({ source, files }) => {
    const start = source.match(/\S.{0,35}/)?.[0] ?? "(empty)";
    return files ? `${start} (${count(Object.keys(files).length + 1, "file")})` : start;
  });
  return starts.map((start, index) => {
    if (starts.indexOf(start) === starts.lastIndexOf(start)) return start;
    const made = new Date(Number.parseInt(list[index]?.id ?? "", 10));
    return `${start} · ${made.toLocaleString()}`;
  });
}

function workIn(draft: Draft | undefined): string {
  return JSON.stringify([draft?.source, draft?.files, draft?.options?.main, draft?.note]);
}

function without(list: Draft[], id: string | undefined): Draft[] {
  return list.filter((draft) => draft.id !== id);
}

function loadDrafts(): Draft[] {
  const list = load("drafts");
  return Array.isArray(list) ? list.filter((draft) => typeof draft?.source === "string") : [];
}

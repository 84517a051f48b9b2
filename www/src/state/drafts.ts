// Later releases must open these as they are, so the key and the fields stay. Only the user removes a draft.
import { batch, computed, signal } from "@preact/signals";
import type { Before, Options } from "bailout";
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
  before?: Before;
  /** The one that the user gave it. */
  name?: string;
}

export type DraftContent = Omit<Draft, "id" | "name">;

const stored = signal(loadDrafts());
/** Those that the browser did not take. They last as long as the tab. */
const unsaved = signal<Draft[]>([]);

/** By id, the work in each draft as this tab last showed or stored it. */
const seen = signal<Record<string, string>>({});

/** The one edited last comes first. */
export const drafts = computed(() => [...unsaved.value, ...stored.value.filter(({ id }) => isSaved(id))]);
export const allSaved = computed(() => unsaved.value.length === 0);

export function isSaved(id: string): boolean {
  return !unsaved.value.some((draft) => draft.id === id);
}

export function followOtherTabs() {
  // A page that waits in the browser's cache for Back hears of no changes.
  for (const type of ["storage", "pageshow"]) addEventListener(type, reloadDrafts);
}

export function reloadDrafts() {
  stored.value = loadDrafts();
}

/** Notes which text of a draft this tab now shows. */
export function markSeen(id: string, content: DraftContent) {
  if (isSaved(id)) seen.value = { ...seen.value, [id]: workIn(content) };
}

/** What has become of a draft since this tab saw it: in another tab, or later in this one's history. */
export function elsewhere(id: string): "changed" | "deleted" | undefined {
  const draft = stored.value.find((draft) => draft.id === id);
  if (!draft) return isSaved(id) ? "deleted" : undefined;
  return workIn(draft) === seen.value[id] ? undefined : "changed";
}

/** Returns the draft's id: a new one if it had none, or if it has been changed elsewhere. */
export function saveDraft(knownId: string | undefined, content: DraftContent): string {
  return batch(() => {
    reloadDrafts();
    const id = knownId && elsewhere(knownId) !== "changed" ? knownId : `${Date.now()}-${Math.random()}`;
    const draft = { ...content, id, name: drafts.value.find(({ id }) => id === knownId)?.name };
    const saved = write([draft, ...without(stored.value, id)]);
    unsaved.value = [...(saved ? [] : [draft]), ...without(unsaved.value, knownId)];
    markSeen(id, content);
    return id;
  });
}

export function renameDraft(id: string, name: string) {
  const renamed = (draft: Draft) => (draft.id === id ? { ...draft, name: name || undefined } : draft);
  unsaved.value = unsaved.value.map(renamed);
  write(loadDrafts().map(renamed));
}

/** Refuses if that would delete text that this tab has not shown. */
export function deleteDraft(id: string): boolean {
  reloadDrafts();
  if (elsewhere(id) === "changed") return false;
  write(without(stored.value, id));
  unsaved.value = without(unsaved.value, id);
  // There may be room for these now.
  for (const draft of unsaved.value) saveDraft(draft.id, draft);
  return true;
}

function write(list: Draft[]): boolean {
  const saved = store("drafts", list);
  if (saved) stored.value = list;
  return saved;
}

function workIn({ source, files, options, note }: DraftContent): string {
  return JSON.stringify([source, files, options?.main, note ?? ""]);
}

function without(list: Draft[], id: string | undefined): Draft[] {
  return list.filter((draft) => draft.id !== id);
}

function loadDrafts(): Draft[] {
  const list = load("drafts");
  return Array.isArray(list) ? list.filter((draft) => typeof draft?.source === "string") : [];
}

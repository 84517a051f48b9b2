import { signal } from "@preact/signals";
import type { Options } from "bailout";
import { load, store } from "./storage.ts";

/** Editing a link, a lesson or a file starts a draft of its own, so it overwrites no earlier work. */
export interface Draft {
  id: string;
  source: string;
  options: Options;
  note: string;
  lesson?: string;
}

const MAX_DRAFTS = 30;

/** The one edited last comes first. */
export const drafts = signal(loadDrafts());

/** Returns whether the browser took it. */
export function saveDraft(draft: Draft): boolean {
  // Read again, since another tab may have saved meanwhile.
  const others = loadDrafts().filter(({ id }) => id !== draft.id);
  drafts.value = [draft, ...others].slice(0, MAX_DRAFTS);
  return store("drafts", drafts.value);
}

export function deleteDraft(id: string) {
  drafts.value = loadDrafts().filter((draft) => draft.id !== id);
  store("drafts", drafts.value);
}

export function draftTitle({ source }: Draft): string {
  return source.trimStart().split("\n", 1)[0]?.slice(0, 36) || "(empty)";
}

function loadDrafts(): Draft[] {
  const stored = load("drafts");
  return Array.isArray(stored) ? stored.filter((draft) => typeof draft?.source === "string") : [];
}

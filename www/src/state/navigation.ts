import { batch, effect } from "@preact/signals";
import { programOf } from "../course/programs.ts";
import { ask, messageOf } from "../engine/client.ts";
import { sentence } from "../text.ts";
import { lessonFromLink } from "./courses.ts";
import { type Draft, drafts, markSeen, reloadDrafts } from "./drafts.ts";
import type { Packed } from "./files.ts";
import { showEntry, TERM_PREFIX } from "./help.ts";
import { remember, resumeEntry, type Shown, saveEntries, startEntry } from "./history.ts";
import { type Lesson, lessonAt, lessonNamed, welcome } from "./lessons.ts";
import {
  currentProgram,
  currentView,
  draftId,
  embedded,
  keepAsDraft,
  open,
  origin,
  warning,
} from "./program.ts";
import { seek } from "./seeking.ts";

const LESSON_PREFIX = "#lesson=";
/** The script's name changes with its content. */
const BUILD = import.meta.url;

/** Opens what the address and its entry in the history name, now and whenever they change. */
export function followAddress(): Promise<unknown> {
  effect(() => {
    const { experiment, link } = origin.value;
    remember({
      program: currentProgram(),
      view: currentView(),
      draft: draftId.value,
      experiment,
      link,
      build: BUILD,
    });
  });
  addEventListener("popstate", openEntry);
  addEventListener("pagehide", saveEntries);
  // A browser may drop a hidden tab without another word.
  document.addEventListener("visibilitychange", () => document.hidden && saveEntries());
  return openEntry();
}

async function openEntry() {
  const shown = resumeEntry();
  if (shown && (shown.draft || !isOutdated(shown))) restore(shown);
  else await openAddress();
}

/** Another build has other lessons and other ids, and a course that was not saved is only in its link. */
function isOutdated({ build, program: { lesson } }: Shown): boolean {
  return build !== BUILD || (lesson !== undefined && !lessonNamed(lesson));
}

function restore({ program, view, draft, experiment, link }: Shown) {
  batch(() => {
    reloadDrafts();
    if (draft) markSeen(draft, program);
    open({ ...program, view }, { lesson: lessonNamed(program.lesson), experiment, link }, draft);
  });
}

async function openAddress() {
  const { hash } = location;
  if (!hash) return visit(undefined, openLatest);
  try {
    if (hash.startsWith(LESSON_PREFIX)) {
      const lesson = lessonAt(nameIn(hash, LESSON_PREFIX));
      return visit(undefined, () => showLesson(lesson));
    }
    if (hash.startsWith(TERM_PREFIX)) {
      showEntry(nameIn(hash, TERM_PREFIX));
      return visit(undefined, openLatest);
    }
    const link = await ask("decodePermalink", hash);
    const { problem = "", ...taught } = await lessonFromLink(link.lesson);
    if (location.hash !== hash) return;
    visit(undefined, () => {
      open(link, { link: true, ...taught });
      warning.value = problem;
      seek(link.view);
    });
  } catch (error) {
    if (location.hash !== hash) return;
    const instead = openLatest();
    warning.value = `${sentence(messageOf(error))} Below is ${instead} instead.`;
  }
}

/** The punctuation of the sentence around a link often comes along. */
function nameIn(hash: string, prefix: string): string {
  return decodeURIComponent(hash.slice(prefix.length).replace(/([.,;:!?)\]'*]|%22|%3E)+$/, ""));
}

function openLatest(): string {
  const draft = embedded ? undefined : drafts.value[0];
  if (draft) {
    showDraft(draft);
    return "your last draft";
  }
  showLesson(welcome);
  return "an example";
}

export function openLesson(lesson: Lesson) {
  visit(LESSON_PREFIX + lesson.name, () => showLesson(lesson));
}

export function openExperiment(lesson: Lesson) {
  visit(LESSON_PREFIX + lesson.name, () => open(programOf(lesson, true), { lesson, experiment: true }));
}

export function openDraft(id: string) {
  reloadDrafts();
  const draft = drafts.value.find((draft) => draft.id === id);
  if (!draft) return;
  visit("", () => {
    showDraft(draft);
    // A new tab opens on the draft that was saved last.
    keepAsDraft();
  });
}

export function openAsDraft(program: Packed) {
  visit("", () => {
    open(program, {});
    keepAsDraft();
  });
}

export function openBlank() {
  visit("", () => open({ source: "" }, {}));
}

function showLesson(lesson: Lesson) {
  open(programOf(lesson), { lesson });
}

function showDraft(draft: Draft) {
  batch(() => {
    markSeen(draft.id, draft);
    open(draft, { lesson: lessonNamed(draft.lesson) }, draft.id);
    seek();
  });
}

/** Shows something in a new entry of the history or, without an address, in this one. */
function visit(hash: string | undefined, show: () => void) {
  // The history of a frame is that of the page around it.
  startEntry(embedded ? undefined : hash);
  batch(show);
}

import { ask, messageOf } from "../engine/client.ts";
import { sentence } from "../text.ts";
import { type Draft, drafts } from "./drafts.ts";
import { type Lesson, lessonNamed, lessons } from "./lessons.ts";
import { embedded, keepAsDraft, open, warning } from "./program.ts";

const LESSON_PREFIX = "#lesson=";

/** Opens what the address names, now and whenever it changes. */
export function followAddress(): Promise<unknown> {
  addEventListener("hashchange", openAddress);
  return openAddress();
}

async function openAddress() {
  const { hash } = location;
  if (!hash) return openLatest();
  try {
    if (hash.startsWith(LESSON_PREFIX)) {
      const lesson = lessonNamed(hash.slice(LESSON_PREFIX.length));
      if (!lesson) throw new Error("this link names a lesson that does not exist");
      return showLesson(lesson);
    }
    const link = await ask("decodePermalink", hash);
    if (location.hash === hash) open(link, { link: true });
  } catch (error) {
    const instead = openLatest();
    warning.value = `${sentence(messageOf(error))} Below is ${instead} instead.`;
  }
}

function openLatest(): string {
  const draft = embedded ? undefined : drafts.value[0];
  if (draft) {
    showDraft(draft);
    return "your last draft";
  }
  const welcome = lessons.find((lesson) => lesson.welcome);
  if (welcome) showLesson(welcome);
  return "an example";
}

export function openLesson(lesson: Lesson) {
  setAddress(LESSON_PREFIX + lesson.name);
  showLesson(lesson);
}

export function openExperiment(lesson: Lesson) {
  const { replace, with: replacement = "", options = lesson.options, view = lesson.view } = lesson.experiment;
  const source = replace ? lesson.program.replace(replace, () => replacement) : lesson.program;
  setAddress(LESSON_PREFIX + lesson.name);
  open({ source, options, view }, { lesson, experiment: true });
}

export function openDraft(draft: Draft) {
  setAddress("");
  showDraft(draft);
  keepAsDraft();
}

export function openBlank() {
  setAddress("");
  open({ source: "" }, {});
}

function showLesson(lesson: Lesson) {
  open({ source: lesson.program, options: lesson.options, view: lesson.view }, { lesson });
}

function showDraft(draft: Draft) {
  open(draft, { lesson: lessonNamed(draft.lesson) }, draft.id);
}

function setAddress(hash: string) {
  if (location.hash !== hash) history.pushState(null, "", location.pathname + location.search + hash);
}

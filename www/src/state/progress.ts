// What the reader has answered and finished, by the lesson's name.
import { signal } from "@preact/signals";
import type { Course, Lesson } from "./lessons.ts";
import { embedded } from "./program.ts";
import { load, store } from "./storage.ts";

interface Entry {
  /** The words of the reader's prediction. */
  answer?: string;
  done?: boolean;
}

type Progress = Record<string, Entry | undefined>;

const progress = signal<Progress>(embedded ? {} : loadProgress());

addEventListener("storage", ({ key }) => {
  if (key === "bailout.progress" && !embedded) progress.value = loadProgress();
});

export function answerTo(lesson: Lesson): string {
  return String(progress.value[lesson.name]?.answer ?? "");
}

export function isDone(lesson: Lesson): boolean {
  return progress.value[lesson.name]?.done === true;
}

/** The first lesson that is left after the furthest one that is done, or else before it. */
export function lessonToContinue({ lessons }: Course): Lesson | undefined {
  return lessons[lessons.findLastIndex(isDone) + 1] ?? lessons.find((lesson) => !isDone(lesson));
}

export function record(lesson: Lesson, changes: Entry) {
  const all = progress.peek();
  save({ ...all, [lesson.name]: { ...all[lesson.name], ...changes } });
}

export function forgetProgress({ lessons }: Course) {
  const kept = Object.entries(progress.value).filter(([key]) => !lessons.some(({ name }) => name === key));
  save(Object.fromEntries(kept));
}

function save(all: Progress) {
  progress.value = all;
  if (!embedded) store("progress", all);
}

function loadProgress(): Progress {
  const stored = load("progress");
  return typeof stored === "object" ? { ...stored } : {};
}

import type { Options } from "bailout";

/** A file in www/lessons; docs/lessons.md describes the fields. */
export interface LessonFile {
  title: string;
  text: string;
  program: string;
  options?: Options;
  view?: unknown;
  question: string;
  experiment: {
    label: string;
    answer: string;
    replace?: string;
    with?: string;
    options?: Options;
    view?: unknown;
  };
  /** Whether a first visit opens on this lesson. */
  welcome?: boolean;
}

export interface Lesson extends LessonFile {
  name: string;
  number: number;
}

const files = import.meta.glob<LessonFile>("../../lessons/*.yaml", { eager: true, import: "default" });

export const lessons: Lesson[] = Object.entries(files)
  .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
  .map(([path, file], index) => ({
    ...file,
    name: path.replace(/^.*\/[\d-]*|\.yaml$/g, ""),
    number: index + 1,
  }));

export function lessonNamed(name: string | undefined): Lesson | undefined {
  return lessons.find((lesson) => lesson.name === name);
}

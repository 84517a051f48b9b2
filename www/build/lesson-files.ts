import type { Plugin } from "vite";
import { parse } from "yaml";
import type { LessonFile } from "../src/state/lessons.ts";

/** Lets the page import a lesson's YAML, and fails the build on a lesson that could not work. */
export function lessonFiles(): Plugin {
  return {
    name: "lesson-files",
    transform(text, path) {
      if (!path.endsWith(".yaml")) return null;
      const lesson: Partial<LessonFile> = parse(text) ?? {};
      const { title, program, question, experiment } = lesson;
      const { label, answer, replace } = experiment ?? {};
      for (const [field, value] of Object.entries({
        title,
        text: lesson.text,
        program,
        question,
        label,
        answer,
      })) {
        if (typeof value !== "string") this.error(`the lesson needs a text field "${field}"`);
      }
      if (replace !== undefined && program?.split(replace).length !== 2) {
        this.error(`the experiment's "replace" must occur exactly once in the program`);
      }
      return { code: `export default ${JSON.stringify(lesson)}`, map: null };
    },
  };
}

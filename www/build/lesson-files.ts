import type { Plugin } from "vite";
import { describeMistakes, parseCourse } from "../src/course/parse.ts";

/** Lets the page import a lesson's YAML, and fails the build on a lesson that could not work. */
export function lessonFiles(): Plugin {
  return {
    name: "lesson-files",
    transform(text, path) {
      if (!path.endsWith(".yaml")) return null;
      const { lessons, mistakes } = parseCourse(text);
      if (mistakes.length > 0) this.error(describeMistakes(mistakes).join("\n"));
      if (lessons.length > 1) this.error("a file of the built-in course holds one lesson");
      return { code: `export default ${JSON.stringify(lessons[0]?.lesson)}`, map: null };
    },
  };
}

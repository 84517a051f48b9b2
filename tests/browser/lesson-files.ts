import { readdirSync, readFileSync } from "node:fs";
import { parseCourse } from "../../www/src/course/parse.ts";

const FOLDER = new URL("../../www/lessons/", import.meta.url);

/** The built-in lessons by number, so the first is the front door. */
export const LESSONS = readdirSync(FOLDER)
  .sort()
  .flatMap((file) =>
    parseCourse(readFileSync(new URL(file, FOLDER), "utf8")).lessons.map(({ lesson }) => {
      return { ...lesson, name: file.replace(/^[\d-]*|\.yaml$/g, "") };
    }),
  );

// How a teacher's course arrives: as a file, or inside a link.
import { limits } from "virtual:engine-facts";
import type { LinkedLesson } from "bailout";
import { describeMistakes, type Mistake, type ParsedLesson, parseCourse } from "../course/parse.ts";
import { changeOf } from "../course/programs.ts";
import { ask, messageOf } from "../engine/client.ts";
import { megabytes, sentence } from "../text.ts";
import { addCourse, type Course, courseFrom, lessonAt } from "./lessons.ts";
import { openLesson } from "./navigation.ts";
import { embedded, origin, warning } from "./program.ts";
import { readView } from "./view.ts";

const MISTAKES_SHOWN = 5;

export function isCourseFile({ name }: File): boolean {
  return /\.ya?ml$/i.test(name);
}

/** A new edition opens at the lesson that the teacher was looking at. */
export async function takeCourseFile(file: File) {
  try {
    checkSize(file.size);
    const course = await readCourse(await textOf(file));
    const saved = addCourse(course, { save: !embedded });
    const lesson = course.lessons.find(({ name }) => name === origin.value.lesson?.name) ?? course.lessons[0];
    if (lesson) openLesson(lesson);
    if (!saved)
      warning.value = "This course is not saved in the browser, so it lasts only as long as this tab.";
  } catch (error) {
    warning.value = `Cannot open ${file.name}. ${sentence(messageOf(error))}`;
  }
}

/** For a link to what is on the screen. */
export function lessonToLink(): LinkedLesson | undefined {
  const { lesson, experiment } = origin.value;
  return lesson && { name: lesson.name, experiment, course: lesson.course.text };
}

/** The link's program is whole without its lesson, so a lesson that cannot be had is only a `problem`. */
export async function lessonFromLink(linked: LinkedLesson | null | undefined) {
  if (!linked) return {};
  try {
    if (linked.course) {
      checkSize(linked.course.length);
      addCourse(await readCourse(linked.course), { save: !embedded });
    }
    const lesson = lessonAt(linked.name);
    return { lesson, experiment: Boolean(linked.experiment && changeOf(lesson)) };
  } catch (error) {
    return { problem: `This link's program is below, but not its lesson. ${sentence(messageOf(error))}` };
  }
}

function checkSize(bytes: number) {
  if (bytes > limits.linkBytes) throw new Error(`a course may have at most ${megabytes(limits.linkBytes)}`);
}

async function textOf(file: File): Promise<string> {
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error("it is not UTF-8 text; save it as UTF-8");
  }
}

async function readCourse(text: string): Promise<Course> {
  const parsed = parseCourse(text);
  const inSettings = await Promise.all(parsed.lessons.map(mistakesInSettings));
  const mistakes = describeMistakes([...parsed.mistakes, ...inSettings.flat()]);
  if (mistakes.length === 0) return courseFrom(text, parsed);
  const more = mistakes.length - MISTAKES_SHOWN;
  throw new Error(
    [...mistakes.slice(0, MISTAKES_SHOWN), ...(more > 0 ? [`And ${more} more`] : [])].join(" "),
  );
}

/** Those that only the engine and the views can tell. */
async function mistakesInSettings({ lesson, lineOf }: ParsedLesson): Promise<Mistake[]> {
  const mistakes: Mistake[] = [];
  const stages = [
    { at: [], settings: lesson },
    { at: lesson.experiment ? ["experiment"] : ["exercise", "solution"], settings: changeOf(lesson) },
  ];
  for (const { at, settings } of stages) {
    const understood: Record<string, unknown> = { ...readView(settings?.view) };
    for (const [key, value] of Object.entries(settings?.view ?? {})) {
      if (value === false || understood[key] !== undefined) continue;
      mistakes.push({
        line: lineOf(...at, "view", key),
        message: `"view.${key}" is not something that the page can show`,
      });
    }
    for (const [key, value] of Object.entries(settings?.options ?? {})) {
      await ask("encodePermalink", { source: "", options: { [key]: value } }).catch((error) => {
        mistakes.push({
          line: lineOf(...at, "options", key),
          message: `"options.${key}" is refused: ${messageOf(error)}`,
        });
      });
    }
  }
  const reason = lesson.exercise?.deopt ?? "none";
  if (
    reason !== "none" &&
    !(await ask("glossary")).some((term) => term.topic === "reason" && term.name === reason)
  ) {
    const message = '"exercise.deopt" must be none, or one of the reasons that Help lists';
    mistakes.push({ line: lineOf("exercise", "deopt"), message });
  }
  return mistakes;
}

// The built-in course, and the teachers' courses that this browser has opened.
import { signal } from "@preact/signals";
import type { FindingKind } from "bailout";
import type { LessonFile } from "../course/format.ts";
import { type ParsedCourse, parseCourse, slug } from "../course/parse.ts";
import { load, store } from "./storage.ts";

export interface Lesson extends LessonFile {
  /** Its address. That of a teacher's lesson starts with the course's id and a slash. */
  name: string;
  number: number;
  course: Course;
}

export interface Course {
  id: string;
  title: string;
  lessons: Lesson[];
  /** The file of a teacher's course. */
  text?: string;
}

const files = import.meta.glob<LessonFile>("../../lessons/*.yaml", { eager: true, import: "default" });

export const builtInCourse: Course = {
  id: "",
  title: "How JavaScript gets fast, and slow again",
  lessons: [],
};

const builtIn = Object.entries(files)
  .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
  .map(([path, file], number): Lesson => {
    return { ...file, name: path.replace(/^.*\/[\d-]*|\.yaml$/g, ""), number, course: builtInCourse };
  });

/** The first screen is lesson 0. */
export const [welcome, ...lessons] = builtIn as [Lesson, ...Lesson[]];
builtInCourse.lessons = lessons;

export const teachersCourses = signal(loadCourses());

export function lessonNamed(name: string | undefined): Lesson | undefined {
  const all = [...builtIn, ...teachersCourses.peek().flatMap((course) => course.lessons)];
  return all.find((lesson) => lesson.name === name);
}

/** For an address, which may name any. */
export function lessonAt(name: string): Lesson {
  const lesson = lessonNamed(name);
  if (lesson) return lesson;
  throw new Error(
    name.includes("/")
      ? "this browser does not have that lesson's course. Ask for its file, or for a link from Share"
      : "this link names a lesson that does not exist",
  );
}

export function lessonForFinding(kind: FindingKind): Lesson | undefined {
  return lessons.find(({ findings }) => findings?.includes(kind));
}

export function courseFrom(text: string, parsed: ParsedCourse): Course {
  const title = parsed.title || (parsed.lessons[0]?.lesson.title ?? "");
  const course: Course = { id: slug(title), title, lessons: [], text };
  course.lessons = parsed.lessons.map(({ lesson }, index) => {
    return { ...lesson, name: `${course.id}/${lesson.name}`, number: index + 1, course };
  });
  return course;
}

/** It takes the place of an earlier edition, which is one with the same title. Returns whether it was saved. */
export function addCourse(course: Course, { save }: { save: boolean }): boolean {
  teachersCourses.value = [course, ...without(teachersCourses.value, course)];
  return save && saveCourses([course, ...without(loadCourses(), course)]);
}

export function removeCourse(course: Course) {
  teachersCourses.value = without(teachersCourses.value, course);
  saveCourses(without(loadCourses(), course));
}

function without(courses: Course[], course: Course): Course[] {
  return courses.filter(({ id }) => id !== course.id);
}

function saveCourses(courses: Course[]): boolean {
  return store(
    "courses",
    courses.map(({ text }) => text),
  );
}

function loadCourses(): Course[] {
  const texts = load("courses");
  return (Array.isArray(texts) ? texts : []).flatMap((text) => {
    const parsed = parseCourse(String(text));
    return parsed.mistakes.length === 0 ? [courseFrom(text, parsed)] : [];
  });
}

// Reads a file of lessons, for the build and for a teacher's course, and finds the line of each mistake.
import * as v from "valibot";
import {
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
} from "yaml";
import { fields, type LessonFile, lessonFile } from "./format.ts";
import { changeOf, programOf, sourcesOf } from "./programs.ts";

type Path = (string | number)[];

export interface Mistake {
  line: number;
  message: string;
}

export interface ParsedLesson {
  lesson: LessonFile & { name: string };
  /** The line of one of its fields, or of the nearest one around it. */
  lineOf(...path: Path): number;
}

export interface ParsedCourse {
  title?: string;
  lessons: ParsedLesson[];
  mistakes: Mistake[];
}

const QUOTING = 'Text with ": " in it, or with a sign at its start, must stand in quotes or below a ">-"';
const courseFile = fields({
  title: v.optional(v.string("must be text")),
  lessons: v.array(v.unknown(), 'must be a list, with "- " before each lesson'),
});

/** The file is a `title` with `lessons`, a list of lessons, or lessons with `---` between them. */
export function parseCourse(text: string): ParsedCourse {
  const lineCounter = new LineCounter();
  const course: ParsedCourse = { lessons: [], mistakes: [] };
  for (const document of parseAllDocuments(text.replace(/^\ufeff/, ""), {
    lineCounter,
    prettyErrors: false,
  })) {
    readDocument(document, (offset) => lineCounter.linePos(offset).line, course);
  }
  if (course.lessons.length + course.mistakes.length === 0)
    course.mistakes.push({ line: 1, message: "there is no lesson in this file" });
  return course;
}

export function describeMistakes(mistakes: Mistake[]): string[] {
  return mistakes.toSorted((a, b) => a.line - b.line).map(({ line, message }) => `Line ${line}: ${message}.`);
}

export function slug(title: string): string {
  return (
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "untitled"
  );
}

function readDocument(document: Document.Parsed, lineAt: (offset: number) => number, course: ParsedCourse) {
  const complain = (path: Path, message: string) =>
    course.mistakes.push({ line: lineAt(offsetOf(document, path)), message });
  const validated = <Schema extends v.GenericSchema>(schema: Schema, value: unknown, start: Path) => {
    const result = v.safeParse(schema, value);
    for (const issue of result.issues ?? []) {
      const path = (issue.path ?? []).map(({ key }) => key as Path[number]);
      const name = path.filter((key) => typeof key === "string").join(".");
      complain([...start, ...path], `${name ? `"${name}"` : "a lesson"} ${issue.message}`);
    }
    return result.success ? result.output : undefined;
  };

  const error = firstSyntaxError(document);
  if (error) return void course.mistakes.push({ line: lineAt(error.offset), message: error.message });
  keepSpelling(document);
  const content: unknown = document.toJS();
  if (!content) return;

  let entries: [Path, unknown][] = [[[], content]];
  if (Array.isArray(content)) entries = content.map((entry, index) => [[index], entry]);
  else if (document.has("lessons")) {
    const { title, lessons = [] } = validated(courseFile, content, []) ?? {};
    course.title ||= title;
    entries = lessons.map((entry, index) => [["lessons", index], entry]);
  }
  for (const [start, entry] of entries) {
    const lesson = validated(lessonFile, entry, start);
    if (!lesson) continue;
    for (const [path, message] of contradictionsIn(lesson)) complain([...start, ...path], message);
    const name = lesson.name ?? slug(lesson.title);
    if (course.lessons.some((earlier) => earlier.lesson.name === name))
      complain([...start, "name"], `an earlier lesson is called ${name} too. Give this one another "name"`);
    const lineOf = (...path: Path) => lineAt(offsetOf(document, [...start, ...path]));
    course.lessons.push({ lesson: { ...lesson, name }, lineOf });
  }
}

/** Later ones mostly follow from the first. */
function firstSyntaxError(document: Document.Parsed): { offset: number; message: string } | undefined {
  const errors = document.errors.map(({ pos: [offset], code, message }) => {
    const needsQuotes = code === "BLOCK_AS_IMPLICIT_KEY" || code === "BAD_SCALAR_START";
    return { offset, message: `this is not valid YAML. ${needsQuotes ? QUOTING : message}` };
  });
  visit(document, {
    // YAML takes a text that starts with **bold** for a reference.
    Alias(_key, node) {
      if (!node.resolve(document))
        errors.unshift({ offset: node.range?.[0] ?? 0, message: `this is not valid YAML. ${QUOTING}` });
    },
  });
  return errors.toSorted((a, b) => a.offset - b.offset)[0];
}

/** A choice such as -0 or 1e3 is text, and stays as it was written. Only settings have other types. */
function keepSpelling(document: Document.Parsed) {
  visit(document, {
    Pair: (_key, { key }) => (["options", "view"].includes(String(key)) ? visit.SKIP : undefined),
    Scalar(_key, node) {
      node.value = node.source ?? node.value;
    },
  });
}

function offsetOf(document: Document.Parsed, path: Path): number {
  const last = path.at(-1);
  if (last === undefined) return document.contents?.range[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const item = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === last)
    : isSeq(parent) && parent.items[Number(last)];
  const node = isPair(item) ? item.key : item;
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

/** Fields that are each well formed, but do not go together. */
function* contradictionsIn(lesson: LessonFile): Generator<[Path, string]> {
  const { question, choices, correct, experiment, exercise } = lesson;
  if (experiment && exercise) yield [["exercise"], 'a lesson has an "experiment" or an "exercise", not both'];
  if (question && !experiment) yield [["question"], 'a "question" needs an "experiment" that answers it'];
  if (choices && !question) yield [["choices"], '"choices" needs a "question"'];
  if (correct && !choices) yield [["correct"], '"correct" needs "choices"'];
  if (choices && !choices[(correct ?? 0) - 1]) {
    const message = `"correct" must be the number of the right choice, from 1 to ${choices.length}`;
    yield [[correct ? "correct" : "choices"], message];
  }

  const sources = sourcesOf(programOf(lesson));
  const occurrences = (part: string) => sources.reduce((sum, text) => sum + text.split(part).length - 1, 0);
  const change = changeOf(lesson);
  const at = experiment ? ["experiment"] : ["exercise", "solution"];
  if (change?.replace && change.program) yield [[...at, "program"], 'give "program" or "replace", not both'];
  if (change?.with !== undefined && !change.replace) yield [[...at, "with"], '"with" needs "replace"'];
  if (change?.replace && occurrences(change.replace) !== 1) {
    const found = occurrences(change.replace);
    yield [
      [...at, "replace"],
      `the text to replace must occur once in the program, and occurs ${found} times`,
    ];
  }

  if (!exercise) return;
  const { optimized = [], without = [], deopt, cheaper, keep = [] } = exercise;
  if (optimized.length + without.length === 0 && !deopt && !cheaper)
    yield [["exercise"], 'an exercise needs a goal: "optimized", "deopt", "without" or "cheaper"'];
  for (const [field, parts] of Object.entries({ keep, optimized })) {
    for (const [index, part] of parts.entries()) {
      if (occurrences(part.trim()) === 0)
        yield [["exercise", field, index], `"${field}" names text that is not in the program`];
    }
  }
}

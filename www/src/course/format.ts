// What a lesson's file holds. docs/lessons.md describes the fields.
import type { FindingKind, Options } from "bailout";
import * as v from "valibot";

/** Each kind of finding, to follow "no finding about". */
export const FINDING_TOPICS: Record<FindingKind, string> = {
  polymorphic: "several shapes or kinds of value in one place",
  megamorphic: "too many shapes",
  "call-not-inlined": "a call that is not inlined",
  "dictionary-object": "an object in dictionary mode",
  "dictionary-elements": "a sparse array",
  "elements-kind": "holes or changing kinds of elements",
  "boxed-numbers": "boxed numbers",
  "out-of-bounds": "reading out of bounds",
  allocation: "allocation",
  exception: "exceptions",
  deopt: "a deopt",
  "deopt-loop": "a deopt loop",
  invalidation: "invalidated code",
  "never-optimized": "code that is never optimized",
};

// A message follows the name of its field.
const anyText = v.string("must be text");
const text = v.pipe(anyText, v.regex(/\S/, "is empty"));
const positive = v.pipe(
  anyText,
  v.transform(Number),
  v.number("must be a number"),
  v.gtValue(0, "must be above 0"),
);
const listOf = <Item extends v.GenericSchema>(item: Item) => v.array(item, "must be a list, such as [a, b]");
const oneOf = <const Word extends string>(words: Word[]) =>
  v.picklist(words, `must be one of ${words.join(", ")}`);
const isMapping = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);
const mapping = <Value extends object>() => v.custom<Value>(isMapping, "must have fields of its own");
const findingKinds = listOf(oneOf(Object.keys(FINDING_TOPICS) as FindingKind[]));

export function fields<const Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, ({ expected, path }) => {
    if (expected === "never") return `is no field here. The fields are ${Object.keys(entries).join(", ")}`;
    return path ? "is missing" : `must have fields such as ${Object.keys(entries).slice(0, 3).join(", ")}`;
  });
}

const settings = { options: v.optional(mapping<Options>()), view: v.optional(mapping<object>()) };
const change = {
  answer: text,
  replace: v.optional(text),
  with: v.optional(anyText),
  program: v.optional(text),
  ...settings,
};

const exercise = fields({
  task: text,
  hint: v.optional(text),
  output: v.optional(oneOf(["same", "any"])),
  optimized: v.optional(listOf(text)),
  deopt: v.optional(text),
  without: v.optional(findingKinds),
  cheaper: v.optional(positive),
  keep: v.optional(listOf(text)),
  solution: v.optional(fields(change)),
});

export const lessonFile = fields({
  title: text,
  text,
  program: text,
  name: v.optional(v.pipe(text, v.regex(/^[a-z\d-]+$/, "may have only small letters, digits and hyphens"))),
  chapter: v.optional(text),
  files: v.optional(v.pipe(mapping<Record<string, unknown>>(), v.record(text, anyText))),
  ...settings,
  findings: v.optional(findingKinds),
  v8: v.optional(text),
  question: v.optional(text),
  choices: v.optional(v.pipe(listOf(text), v.minLength(2, "needs at least two"))),
  correct: v.optional(positive),
  experiment: v.optional(fields({ label: text, ...change })),
  exercise: v.optional(exercise),
});

export type LessonFile = v.InferOutput<typeof lessonFile>;
export type Exercise = v.InferOutput<typeof exercise>;

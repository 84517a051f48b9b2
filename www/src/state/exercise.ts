// How the editor's program stands to its lesson.
import { computed, type Signal, signal } from "@preact/signals";
import { type Attempt, type Goal, goalsOf } from "../course/goals.ts";
import { programOf, sourcesOf } from "../course/programs.ts";
import { Engine } from "../engine/client.ts";
import type { Lesson } from "./lessons.ts";
import { files, origin } from "./program.ts";
import { phase, result } from "./run.ts";

/** The lesson's words are about its own program, not about what has been made of it. */
export const isEdited = computed(() => {
  const { lesson, experiment } = origin.value;
  if (!lesson) return false;
  const given = sourcesOf(programOf(lesson, experiment));
  return files.value.length !== given.length || files.value.some(({ text }, index) => text !== given[index]);
});

/** Whether so little of the lesson's program is left that its words would only be in the way. */
export const isReplaced = computed(() => {
  const { lesson, experiment } = origin.value;
  if (!lesson || lesson.exercise || !isEdited.value) return false;
  const lines = programOf(lesson, experiment).source.match(/\S.{8,}/g) ?? [];
  return 3 * lines.filter((line) => files.value[0].text.includes(line)).length < lines.length;
});

/** Not known while the run of the editor's text, or that of the original, is still under way. */
export const goals = computed((): Goal[] | undefined => {
  const { lesson } = origin.value;
  const ran = result.value;
  if (!lesson?.exercise || ran?.files !== files.value || ran.interim || phase.value.kind === "running")
    return undefined;
  const original = originalOf(lesson).value;
  const attempt = { ...ran, sources: ran.files.map(({ text }) => text) };
  return original && goalsOf(lesson.exercise, attempt, original);
});

const engine = new Engine();
let latest: { lesson: Lesson; run: Signal<Attempt | undefined> } | undefined;

/** Runs the exercise as it was handed out. */
function originalOf(lesson: Lesson): Signal<Attempt | undefined> {
  if (latest?.lesson === lesson) return latest.run;
  const run = signal<Attempt | undefined>(undefined);
  const program = programOf(lesson);
  const options = { ...program.options, files: program.files, check: false };
  latest = { lesson, run };
  engine.run(program.source, options).then(
    (report) => {
      run.value = { report, options, sources: sourcesOf(program) };
    },
    () => {
      // The editor's own run names the fault, and the next one tries again.
      latest = undefined;
    },
  );
  return run;
}

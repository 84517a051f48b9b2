import { useEffect, useRef } from "preact/hooks";
import { Markdown } from "../parts/Markdown.tsx";
import { Prose } from "../parts/Prose.tsx";
import { goals } from "../state/exercise.ts";
import type { Lesson } from "../state/lessons.ts";
import { record } from "../state/progress.ts";
import { classes } from "../text.ts";
import type { Exercise as Task } from "./format.ts";

interface Props {
  lesson: Lesson;
  exercise: Task;
  /** Whether the solution that came with it is in the editor. */
  shown: boolean;
}

/** The task, and its goals as the latest run meets them. */
export function Exercise({ lesson, exercise, shown }: Props) {
  const current = goals.value;
  // The last list stays during a run, so that the editor below does not jump at each key.
  const last = useRef(current);
  last.current = current ?? last.current;
  const left = current?.filter(({ obstacle }) => obstacle).length;
  const solved = left === 0 && !shown;
  useEffect(() => {
    if (solved) record(lesson, { done: true });
  }, [solved, lesson]);
  return (
    <div class="exercise">
      <Markdown text={`**Your task:** ${exercise.task}`} />
      <ul class="goals" aria-label="Goals" aria-busy={!current}>
        {last.current?.map(({ text, obstacle }) => (
          <li key={text} class={classes(!obstacle && "met")}>
            <span role="img" aria-label={obstacle ? "Not yet:" : "Met:"}>
              {obstacle ? "✗" : "✓"}
            </span>{" "}
            <Prose linked text={`${text} ${obstacle ?? ""}`} />
          </li>
        ))}
      </ul>
      <p role="status" aria-label="Exercise" class={solved ? "solved" : "muted"}>
        {statusOf(left, shown)}
      </p>
      {exercise.hint && (
        <details>
          <summary>Hint</summary>
          <Markdown text={exercise.hint} />
        </details>
      )}
    </div>
  );
}

function statusOf(goalsLeft: number | undefined, shown: boolean): string {
  if (goalsLeft === undefined) return "The goals are checked when the run ends.";
  if (goalsLeft > 0) return "Not solved yet. Edit the program below: each run is checked.";
  return shown ? "This solution meets every goal." : "✓ Solved. Your program meets every goal.";
}

import { diffLines } from "diff";
import { useEffect, useRef } from "preact/hooks";
import { Markdown } from "../parts/Markdown.tsx";
import { Prose } from "../parts/Prose.tsx";
import type { Lesson } from "../state/lessons.ts";
import { openExperiment } from "../state/navigation.ts";
import { embedded } from "../state/program.ts";
import { answerTo, record } from "../state/progress.ts";
import { classes } from "../text.ts";
import { changeOf, programOf, sourcesOf } from "./programs.ts";

/** Takes the reader's answer, until the experiment gives the real one. */
export function Prediction({
  lesson,
  question,
  tried,
}: {
  lesson: Lesson;
  question: string;
  tried: boolean;
}) {
  const answer = answerTo(lesson);
  const right = rightChoice(lesson);
  return (
    <div class="prediction">
      <Markdown text={`**Predict:** ${question}`} />
      <fieldset aria-label="Your prediction" disabled={tried}>
        {lesson.choices?.map((choice) => (
          <label
            key={choice}
            class={classes(tried && (choice === right ? "right" : choice === answer && "wrong"))}
          >
            <input
              type="radio"
              name="prediction"
              checked={choice === answer}
              onChange={() => record(lesson, { answer: choice })}
            />
            <span>
              <Prose text={choice} />
            </span>
          </label>
        )) ?? (
          <input
            aria-label="Your answer"
            placeholder="Your answer"
            value={answer}
            onInput={({ currentTarget }) => record(lesson, { answer: currentTarget.value })}
            onKeyDown={({ key }) => key === "Enter" && openExperiment(lesson)}
          />
        )}
      </fieldset>
    </div>
  );
}

/** What the experiment or the solution changed, and what came of it. */
export function Answer({ lesson }: { lesson: Lesson }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // An embed that nobody has touched must not scroll the page around it.
    if (!embedded || document.hasFocus()) box.current?.scrollIntoView({ block: "nearest" });
  }, []);
  const heading = lesson.exercise ? "**A solution:**" : `${verdictOn(lesson)}**Answer:**`;
  return (
    <div ref={box} class="answer">
      <Markdown text={`${heading} ${changeOf(lesson)?.answer ?? ""}`} />
      <Changes lesson={lesson} />
    </div>
  );
}

function rightChoice({ choices, correct = 0 }: Lesson): string | undefined {
  return choices?.[correct - 1];
}

function verdictOn(lesson: Lesson): string {
  const answer = answerTo(lesson);
  if (!lesson.choices?.includes(answer)) return "";
  return answer === rightChoice(lesson) ? "✓ You predicted it. " : "✗ That is not what you predicted. ";
}

function Changes({ lesson }: { lesson: Lesson }) {
  const [before = "", after = ""] = [false, true].map((tried) =>
    sourcesOf(programOf(lesson, tried)).join("\n"),
  );
  const changes = diffLines(before, after).filter(({ added, removed }) => added || removed);
  if (changes.length === 0) return null;
  return (
    <pre class="lesson-changes">
      {changes.flatMap(({ added, value }) =>
        value
          .trimEnd()
          .split("\n")
          .map((line) => (added ? <ins>+ {line.trim()}</ins> : <del>− {line.trim()}</del>)),
      )}
    </pre>
  );
}

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Markdown } from "../parts/Markdown.tsx";
import { isEdited } from "../state/exercise.ts";
import type { Lesson } from "../state/lessons.ts";
import { openBlank, openExperiment, openLesson } from "../state/navigation.ts";
import { embedded } from "../state/program.ts";
import { isDone, record } from "../state/progress.ts";
import { classes } from "../text.ts";
import { ContentsButton } from "./Contents.tsx";
import { Exercise } from "./Exercise.tsx";
import { Answer, Prediction } from "./Prediction.tsx";
import { changeOf } from "./programs.ts";

interface Props {
  lesson: Lesson;
  /** Whether its experiment, or the solution of its exercise, is what runs. */
  tried: boolean;
}

/** A lesson's words, which scroll, above its buttons, which stay in sight. */
export function LessonPanel({ lesson, tried, children }: Props & { children: ComponentChildren }) {
  const [isFolded, fold] = useState(false);
  useEffect(() => fold(false), [lesson, tried]);
  // In a small window the whole page scrolls, and the next lesson must start at its top.
  useLayoutEffect(() => void scrollTo(0, 0), [lesson]);
  useEffect(() => {
    if (tried && lesson.experiment) record(lesson, { done: true });
  }, [lesson, tried]);
  return (
    <aside class="banner lesson" aria-label="Lesson">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div key={lesson.name} class="banner-text" tabIndex={0} hidden={isFolded}>
        {children}
        <h2>
          {lesson.title}{" "}
          <small>
            {lesson.course.text && `${lesson.course.title}, `}
            lesson {lesson.number} of {lesson.course.lessons.length}
            {isDone(lesson) && " · ✓ done"}
          </small>
        </h2>
        {isEdited.value && !lesson.exercise && (
          <p class="muted">
            This is an edit of lesson {lesson.number}. The text is about the original program.
          </p>
        )}
        <Markdown text={lesson.text} />
        {lesson.question && <Prediction lesson={lesson} question={lesson.question} tried={tried} />}
        {lesson.exercise && <Exercise lesson={lesson} exercise={lesson.exercise} shown={tried} />}
        <div aria-live="polite">{tried && <Answer lesson={lesson} />}</div>
        {lesson.v8 && <Markdown text={`**In V8:** ${lesson.v8}`} />}
      </div>
      <div class="buttons">
        <Action lesson={lesson} tried={tried} />
        <button type="button" class="link" aria-expanded={!isFolded} onClick={() => fold(!isFolded)}>
          {isFolded ? "Show text" : "Hide text"}
        </button>
        {(!embedded || lesson.course.text) && <Steps lesson={lesson} />}
      </div>
    </aside>
  );
}

/** One button for all stages, so that it keeps the focus. */
function Action({ lesson, tried }: Props) {
  const { experiment } = lesson;
  const goesBack = tried || (isEdited.value && !lesson.exercise);
  if (!goesBack && !changeOf(lesson)) return null;
  const forward = experiment ? `Try it: ${experiment.label}` : "Show a solution";
  const back = experiment && !isEdited.value ? "Undo the experiment" : "Back to the lesson's program";
  return (
    <button
      type="button"
      class={classes(!goesBack && experiment && "primary")}
      onClick={() => (goesBack ? openLesson : openExperiment)(lesson)}
    >
      {goesBack ? back : forward}
    </button>
  );
}

function Steps({ lesson }: { lesson: Lesson }) {
  const { lessons } = lesson.course;
  const [previous, next] = [lessons[lesson.number - 2], lessons[lesson.number]];
  const goOn = () => {
    if (!lesson.experiment && !lesson.exercise) record(lesson, { done: true });
    if (next) openLesson(next);
    else openBlank();
  };
  return (
    <nav class="steps" aria-label="Course">
      <ContentsButton />
      <button
        type="button"
        aria-label="Previous lesson"
        title="Previous lesson"
        aria-disabled={!previous}
        onClick={() => previous && openLesson(previous)}
      >
        ←
      </button>
      <button type="button" class={classes(isDone(lesson) && "primary")} onClick={goOn}>
        {next ? "Next lesson →" : "Write your own →"}
      </button>
    </nav>
  );
}

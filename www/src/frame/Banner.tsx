import { Prose } from "../parts/Prose.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { type Lesson, lessons } from "../state/lessons.ts";
import { openBlank, openExperiment, openLesson } from "../state/navigation.ts";
import { draftId, embedded, note, origin } from "../state/program.ts";

/** The words above the source: a lesson, or the note of a link's author. */
export function Banner() {
  const { lesson, experiment = false } = origin.value;
  const [noteStart, moreOfNote] = useFirst(note.value, 20_000);
  if (note.value) {
    return (
      <aside class="banner" aria-label="Author's note">
        <h2>Author's note</h2>
        <p class="note">
          <Prose text={noteStart} />
        </p>
        {moreOfNote}
      </aside>
    );
  }
  if (!lesson) return null;
  // The lesson's claims are about its own program, not about what has been made of it.
  if (!draftId.value) return <LessonText lesson={lesson} experiment={experiment} />;
  return (
    <aside class="banner" aria-label="Lesson">
      <details>
        <summary>Your edit of lesson {lesson.number}, saved as a draft</summary>
        <p>
          <Prose text={lesson.text} />
        </p>
        <button type="button" onClick={() => openLesson(lesson)}>
          Back to the lesson's program
        </button>
      </details>
    </aside>
  );
}

function LessonText({ lesson, experiment }: { lesson: Lesson; experiment: boolean }) {
  const [previous, next] = [lessons[lesson.number - 2], lessons[lesson.number]];
  const back = lesson.welcome && !location.hash ? lessons[0] : previous;
  return (
    <aside class="banner" aria-label="Lesson">
      {!experiment && (
        <p>
          <Prose text={lesson.text} />
        </p>
      )}
      <p>
        <strong>Predict:</strong> <Prose text={lesson.question} />
      </p>
      <p aria-live="polite">{experiment && <Prose text={`**Answer:** ${lesson.experiment.answer}`} />}</p>
      <div class="buttons">
        <button type="button" onClick={() => (experiment ? openLesson : openExperiment)(lesson)}>
          {experiment ? "Undo the experiment" : `Try it: ${lesson.experiment.label}`}
        </button>
        {!embedded && back && (
          <button type="button" onClick={() => openLesson(back)}>
            {back === previous ? "← Previous" : "Start at lesson 1"}
          </button>
        )}
        {!embedded && (
          <button type="button" onClick={() => (next ? openLesson(next) : openBlank())}>
            {next ? "Next lesson →" : "Write your own →"}
          </button>
        )}
      </div>
    </aside>
  );
}

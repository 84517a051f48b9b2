import { FrontDoor } from "../course/FrontDoor.tsx";
import { LessonPanel } from "../course/LessonPanel.tsx";
import { Markdown } from "../parts/Markdown.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { isReplaced } from "../state/exercise.ts";
import { type Lesson, welcome } from "../state/lessons.ts";
import { openLesson } from "../state/navigation.ts";
import { note, origin } from "../state/program.ts";

/** The words above the source: the front door, a lesson, or the note of a link's author. */
export function Banner() {
  const { lesson, experiment = false } = origin.value;
  if (lesson && lesson !== welcome && !isReplaced.value) {
    return (
      <LessonPanel lesson={lesson} tried={experiment}>
        {note.value && <Note />}
      </LessonPanel>
    );
  }
  if (note.value) {
    return (
      <aside class="banner" aria-label="Author's note">
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
        <div class="banner-text" tabIndex={0}>
          <Note />
        </div>
      </aside>
    );
  }
  if (lesson === welcome) return isReplaced.value ? null : <FrontDoor />;
  return lesson ? <WayBack lesson={lesson} /> : null;
}

function Note() {
  const [start, more] = useFirst(note.value, 20_000);
  return (
    <div class="note">
      <h2>Author's note</h2>
      <Markdown text={start} />
      {more}
    </div>
  );
}

function WayBack({ lesson }: { lesson: Lesson }) {
  return (
    <aside class="banner" aria-label="Lesson">
      <p class="buttons">
        This began as an edit of lesson {lesson.number}.
        <button type="button" class="link" onClick={() => openLesson(lesson)}>
          Back to the lesson
        </button>
      </p>
    </aside>
  );
}

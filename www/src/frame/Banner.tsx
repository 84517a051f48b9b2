import { FrontDoor } from "../course/FrontDoor.tsx";
import { LessonPanel } from "../course/LessonPanel.tsx";
import { Markdown } from "../parts/Markdown.tsx";
import { useFirst } from "../parts/useFirst.tsx";
import { isEdited } from "../state/exercise.ts";
import { welcome } from "../state/lessons.ts";
import { note, origin } from "../state/program.ts";

/** The words above the source: the front door, a lesson, or the note of a link's author. */
export function Banner() {
  const { lesson, experiment = false } = origin.value;
  if (lesson && lesson !== welcome) {
    return (
      <LessonPanel key={lesson.name} lesson={lesson} tried={experiment}>
        {note.value && <Note />}
      </LessonPanel>
    );
  }
  if (!note.value) return lesson && !isEdited.value ? <FrontDoor /> : null;
  return (
    <aside class="banner" aria-label="Author's note">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="banner-text" tabIndex={0}>
        <Note />
      </div>
    </aside>
  );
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

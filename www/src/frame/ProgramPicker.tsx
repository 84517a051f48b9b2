import { LessonOptions } from "../course/LessonOptions.tsx";
import { madeAt, titlesOf } from "../state/draft-titles.ts";
import { drafts, isSaved } from "../state/drafts.ts";
import { lessonNamed } from "../state/lessons.ts";
import { openBlank, openDraft, openLesson } from "../state/navigation.ts";
import { draftId, origin } from "../state/program.ts";

const BLANK = ":blank";
const LINK = ":link";

/** Chooses what is in the editor. The arrow keys open each program in turn, so opening one changes no order. */
export function ProgramPicker() {
  const { lesson, link } = origin.value;
  const newestFirst = drafts.value.toSorted((a, b) => madeAt(b) - madeAt(a));
  const titles = titlesOf(newestFirst);
  const draft = newestFirst.find(({ id }) => id === draftId.value);
  const current = draft?.id ?? lesson?.name ?? (link ? LINK : BLANK);

  const choose = ({ currentTarget: { value } }: { currentTarget: HTMLSelectElement }) => {
    const chosenLesson = lessonNamed(value);
    if (chosenLesson) openLesson(chosenLesson);
    else if (value === BLANK) openBlank();
    else openDraft(value);
  };

  return (
    <select class="picker" aria-label="Lesson or draft" value={current} onChange={choose}>
      {current === LINK && <option value={LINK}>From a link</option>}
      <LessonOptions />
      <optgroup label="Your own code">
        <option value={BLANK}>New program</option>
        {newestFirst.map((entry, index) => (
          <option key={entry.id} value={entry.id}>
            {isSaved(entry.id) ? "Draft" : "Not saved"}: {titles[index]}
          </option>
        ))}
      </optgroup>
    </select>
  );
}

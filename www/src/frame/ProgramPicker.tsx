import { useRef } from "preact/hooks";
import { type Purpose, takeFiles } from "../state/disk.ts";
import { deleteDraft, drafts, isSaved, titlesOf } from "../state/drafts.ts";
import { lessons } from "../state/lessons.ts";
import { openBlank, openDraft, openLesson } from "../state/navigation.ts";
import { draftId, origin } from "../state/program.ts";

/** Chooses what is in the editor: a lesson, a draft, files or nothing. */
export function ProgramPicker() {
  const fileInput = useRef<HTMLInputElement>(null);
  const purpose = useRef<Purpose>("open");
  const { lesson, link } = origin.value;
  const draft = draftId.value;
  const titles = titlesOf(drafts.value);
  const current = draft ?? lesson?.name ?? (link ? ":link" : ":blank");

  const askForFiles = (wanted: Purpose) => {
    purpose.current = wanted;
    fileInput.current?.click();
  };
  const choose = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }) => {
    const { value } = select;
    select.value = current;
    const chosenLesson = lessons.find(({ name }) => name === value);
    const chosenDraft = drafts.value.find(({ id }) => id === value);
    if (chosenLesson) openLesson(chosenLesson);
    else if (chosenDraft) openDraft(chosenDraft);
    else if (value === ":file") askForFiles("open");
    else if (value === ":add") askForFiles("add");
    else if (value === ":blank") openBlank();
    else if (value === ":delete" && draft && confirm("Delete this draft?")) {
      deleteDraft(draft);
      openBlank();
    }
  };
  const onFile = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    await takeFiles(purpose.current, [...(input.files ?? [])]);
    input.value = "";
  };

  return (
    <>
      <select class="picker" aria-label="Lesson or draft" value={current} onChange={choose}>
        {current === ":link" && <option value=":link">From a link</option>}
        <optgroup label="Lessons">
          {lessons.map(({ name, number, title }) => (
            <option key={name} value={name}>
              Lesson {number}: {title}
            </option>
          ))}
        </optgroup>
        <optgroup label="Your own code">
          <option value=":blank">New program</option>
          <option value=":file">Open a file, or several…</option>
          <option value=":add">Add files to this program…</option>
          {draft && <option value=":delete">Delete this draft…</option>}
          {drafts.value.map((entry, index) => (
            <option key={entry.id} value={entry.id}>
              {isSaved(entry.id) ? "Draft" : "Not saved"}: {titles[index]}
            </option>
          ))}
        </optgroup>
      </select>
      <input ref={fileInput} type="file" multiple hidden onChange={onFile} />
    </>
  );
}

import { useRef } from "preact/hooks";
import { Menu } from "../parts/Menu.tsx";
import { type Purpose, takeFiles } from "../state/disk.ts";
import { titleOf } from "../state/draft-titles.ts";
import { type Draft, deleteDraft, drafts, elsewhere, renameDraft } from "../state/drafts.ts";
import { openBlank, openDraft } from "../state/navigation.ts";
import { draftId, warning } from "../state/program.ts";

/** What can be done with programs. The picker beside it only chooses one, so its arrow keys do no harm. */
export function FileMenu() {
  const fileInput = useRef<HTMLInputElement>(null);
  const purpose = useRef<Purpose>("open");
  const draft = drafts.value.find(({ id }) => id === draftId.value);

  const askFor = (wanted: Purpose, folder = false) => {
    purpose.current = wanted;
    fileInput.current?.toggleAttribute("webkitdirectory", folder);
    fileInput.current?.click();
  };
  const onFiles = async ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    await takeFiles(purpose.current, [...(input.files ?? [])]);
    input.value = "";
  };
  const label = (
    <>
      File
      <span class="caret" />
    </>
  );
  return (
    <>
      <Menu label={label} title="File">
        <div class="commands">
          <Command label="New program" action={openBlank} />
          <Command label="Open files…" action={() => askFor("open")} />
          <Command label="Open a folder…" action={() => askFor("open", true)} />
          <Command label="Add files to this program…" action={() => askFor("add")} />
          <Command label="Print…" action={print} />
          {draft && <DraftName key={draft.id} draft={draft} />}
          {draft && <Command label="Delete this draft…" action={() => confirmDeletion(draft)} />}
        </div>
      </Menu>
      <input ref={fileInput} type="file" multiple hidden onChange={onFiles} />
    </>
  );
}

function Command({ label, action }: { label: string; action: () => void }) {
  const onClick = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    closeMenuAround(currentTarget);
    action();
  };
  return (
    <button type="button" class="command" onClick={onClick}>
      {label}
    </button>
  );
}

function DraftName({ draft }: { draft: Draft }) {
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    closeMenuAround(event.currentTarget);
  };
  return (
    <label>
      Name of this draft
      <input
        maxLength={80}
        defaultValue={draft.name}
        placeholder={titleOf({ ...draft, name: undefined })}
        onInput={({ currentTarget }) => renameDraft(draft.id, currentTarget.value.trim())}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}

function closeMenuAround(element: HTMLElement) {
  element.closest<HTMLElement>("[popover]")?.hidePopover();
}

function confirmDeletion(draft: Draft) {
  const isStale = elsewhere(draft.id) === "changed";
  if (!isStale && !confirm(`Delete the draft "${titleOf(draft)}"?`)) return;
  if (deleteDraft(draft.id)) return openBlank();
  openDraft(draft.id);
  warning.value = "Nothing was deleted, because this draft had newer text than you saw. Here is that text.";
}

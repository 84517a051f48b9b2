import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { labelOf, type SourceFile } from "../state/files.ts";
import { chosenFile, editorRequest } from "../state/linking.ts";
import { filesOfRun, shownFile, shownIndex } from "../state/places.ts";
import { embedded, files } from "../state/program.ts";
import { report, result } from "../state/run.ts";
import { addEmptyFile, makeMain, removeFile, renameFile } from "../state/tabs.ts";
import { arrowKeys } from "./arrow-keys.ts";
import { PaneButtons } from "./Panes.tsx";

export function FileTabs() {
  const [renamed, setRenamed] = useState<number>();
  const [all, shown] = [files.value, shownFile.value];
  if (embedded && all.length === 1 && !shown.generated) return null;

  const several = all.length > 1;
  return (
    <>
      <div class="file-bar">
        {renamed === shown.id ? (
          <NameField file={shown} onDone={() => setRenamed(undefined)} />
        ) : (
          <Tabs tabs={shown.generated ? [...all, shown] : all} shown={shown} onRename={setRenamed} />
        )}
        {!embedded && (
          <div class="file-actions">
            <button type="button" title="Find and replace (Ctrl+F)" onClick={find}>
              Find
            </button>
            <button type="button" onClick={() => setRenamed(addEmptyFile()?.id)}>
              Add a file
            </button>
            <button type="button" disabled={shown.generated} onClick={() => setRenamed(shown.id)}>
              Rename
            </button>
            {several && (
              <button type="button" disabled={shown.generated} onClick={() => removeFile(shown)}>
                Remove
              </button>
            )}
            <PaneButtons pane="source" />
          </div>
        )}
      </div>
      <FileNote file={shown} main={all[0]} />
    </>
  );
}

function find() {
  editorRequest.value = { find: true };
}

function Tabs(props: { tabs: SourceFile[]; shown: SourceFile; onRename: (id: number) => void }) {
  const { tabs, shown } = props;
  const list = useRef<HTMLDivElement>(null);
  // `scrollIntoView` would also scroll the page.
  useLayoutEffect(() => {
    const [box, tab] = [list.current, list.current?.querySelector<HTMLElement>("[aria-selected=true]")];
    if (!box || !tab) return;
    const least = tab.offsetLeft + tab.offsetWidth - box.clientWidth;
    box.scrollLeft = Math.min(Math.max(box.scrollLeft, least), tab.offsetLeft);
  }, [shown.id]);
  const choose = ({ id }: SourceFile) => {
    chosenFile.value = id;
  };
  const news = newsByFile();
  return (
    <div role="tablist" aria-label="Files" ref={list} onKeyDown={arrowKeys(tabs, shown, choose)}>
      {tabs.map((file, index) => (
        <button
          key={file.id}
          type="button"
          role="tab"
          aria-selected={file === shown}
          tabIndex={file === shown ? 0 : -1}
          class={index === 0 && tabs.length > 1 ? "main-file" : undefined}
          title={[index === 0 && "The program starts here.", news.get(file.id)].filter(Boolean).join(" ")}
          onClick={() => choose(file)}
          onDblClick={() => !file.generated && props.onRename(file.id)}
        >
          {labelOf(file)}
          {tabs.length > 1 && news.has(file.id) && <span class="dot fired" />}
        </button>
      ))}
    </div>
  );
}

/** Why a file is worth a look, by its id. */
function newsByFile(): Map<number | undefined, string> {
  const idOf = (index: number | null | undefined) => filesOfRun.value[index ?? -1]?.id;
  const { deopts = [], findings = [], error } = report.value ?? {};
  const news = new Map<number | undefined, string>();
  for (const { origin } of findings) news.set(idOf(origin?.file), "The cause of a finding is in this file.");
  for (const { file, warmUp } of deopts) if (!warmUp) news.set(idOf(file), "A deopt fired in this file.");
  for (const { file } of findings) news.set(idOf(file), "A finding is in this file.");
  return news.set(idOf(error?.range?.file), "The error is in this file.");
}

function NameField({ file, onDone }: { file: SourceFile; onDone: () => void }) {
  const field = useRef<HTMLInputElement>(null);
  const name = labelOf(file);
  useLayoutEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(0, name.replace(/\.\w+$/, "").length);
  }, [name]);
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape" && field.current) field.current.value = name;
    document.querySelector<HTMLElement>(".cm-content")?.focus();
  };
  const onBlur = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    renameFile(file, currentTarget.value);
    onDone();
  };
  return (
    <label class="file-name">
      File name
      <input
        ref={field}
        defaultValue={name}
        spellcheck={false}
        autocapitalize="off"
        {...{ onKeyDown, onBlur }}
      />
    </label>
  );
}

function FileNote({ file, main }: { file: SourceFile; main: SourceFile }) {
  if (file.generated)
    return <p class="file-note">The program made this code while it ran, so you cannot edit it.</p>;
  const wasLeftOut =
    shownIndex.value < 0 &&
    report.value?.status === "ok" &&
    result.value?.files.some(({ id }) => id === file.id);
  if (!wasLeftOut || file.name.endsWith(".json")) return null;
  return (
    <p class="file-note">
      This file did not run. The program starts in {main.name}, and runs only what it imports.{" "}
      <button type="button" class="link" onClick={() => makeMain(file)}>
        Start here instead
      </button>
    </p>
  );
}

import { batch, signal } from "@preact/signals";
import type { Before, ForcedGuard, Options } from "bailout";
import { type DraftContent, saveDraft } from "./drafts.ts";
import { type Files, newFile, type Packed, pack, type SourceFile, unpack } from "./files.ts";
import { startEntry } from "./history.ts";
import type { Lesson } from "./lessons.ts";
import { chosenFile, pinned } from "./linking.ts";
import { forgetSelection, readView, type View, view } from "./view.ts";

export const embedded = new URLSearchParams(location.search).has("embed");

export const files = signal<Files>([newFile("", "")]);
/** Only those that differ from the engine's defaults. */
export const options = signal<Options>({});
export const note = signal("");
/** The version of the program that this one is compared with. */
export const before = signal<Before | undefined>(undefined);
export const origin = signal<Origin>({});
/** A message about the page itself, shown until it is dismissed. */
export const warning = signal("");

/** Where the source came from. It is a new object for each program that is opened. */
interface Origin {
  lesson?: Lesson;
  experiment?: boolean;
  link?: boolean;
}

export const draftId = signal<string | undefined>(undefined);

interface Program extends Packed {
  view?: unknown;
  note?: string | null;
  before?: Before;
}

export function open(program: Program, from: Origin, draft?: string) {
  batch(() => {
    [files.value, options.value] = unpack(program);
    note.value = program.note ?? "";
    before.value = program.before;
    view.value = readView(program.view);
    origin.value = from;
    draftId.value = draft;
    pinned.value = view.value.place;
    chosenFile.value = files.value.find(({ name }) => name === view.value.file)?.id;
    warning.value = "";
  });
}

export function changeFiles(
  [main = newFile("", ""), ...others]: SourceFile[],
  shown: SourceFile | undefined,
) {
  batch(() => {
    files.value = [main, ...others];
    chosenFile.value = shown?.id;
    // V8's list is about the text that it ran.
    if (options.value.force || options.value.v8Run) setOptions({ v8Run: undefined });
    forgetSelection();
    pinned.value = undefined;
    keepAsDraft();
  });
}

/** Any change renumbers the points, so it also drops the forced guards and the selection. */
export function setOptions(changes: Options) {
  const merged = Object.entries({ ...options.value, force: undefined, ...changes });
  batch(() => {
    options.value = Object.fromEntries(
      merged.filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0)),
    );
    forgetSelection();
    if (draftId.value) keepAsDraft();
  });
}

export function force(guard: ForcedGuard) {
  batch(() => {
    setOptions({ force: [guard] });
    view.value = { ...view.value, compilation: guard.compilation, point: guard.point };
  });
}

export function setNote(text: string) {
  batch(() => {
    note.value = text;
    keepAsDraft();
  });
}

/** Call it in the batch that makes the change, so that the entry of the history that it leaves stays as it was. */
export function keepAsDraft() {
  if (embedded) return;
  // Back should lead to the link or lesson that the draft grew from.
  if (location.hash || (origin.value.lesson && !draftId.value)) startEntry("");
  draftId.value = saveDraft(draftId.value, currentProgram());
}

export function currentProgram(): DraftContent {
  return {
    ...pack(files.value, options.value),
    note: note.value,
    before: before.value,
    lesson: origin.value.lesson?.name,
  };
}

export function currentView(): View {
  const file = files.value.find(({ id }) => id === chosenFile.value)?.name || undefined;
  return { ...view.value, place: pinned.value, file };
}

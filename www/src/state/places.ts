// Leads from a report's positions, whose `file` is an index, to the program's files.
import { computed } from "@preact/signals";
import type { Compilation, FunctionReport, SourceRange } from "bailout";
import { newFile, type SourceFile } from "./files.ts";
import { chosenFile, inScript, type Place, pinned } from "./linking.ts";
import { files } from "./program.ts";
import { report, result } from "./run.ts";
import { focusedPlace } from "./selection.ts";
import { view } from "./view.ts";

/** The files as they were run, by the report's index. */
export const filesOfRun = computed((): (SourceFile | undefined)[] => {
  if (!result.value) return [files.value[0]];
  const { files: ran, report } = result.value;
  const byName = new Map(ran.map((file) => [file.name, file]));
  const loaded = (report.files ?? []).slice(1).map(({ name, source }) => {
    return source === undefined ? byName.get(name) : { ...newFile(name, source), generated: true };
  });
  return [ran[0], ...loaded];
});

/** What the editor shows: the selection or, until there is one, the error. */
export const sourcePlace = computed((): Place | undefined => {
  const failure = report.value?.error?.range;
  const hasSelection = pinned.value || view.value.compilation !== undefined || view.value.finding;
  return inScript(failure) && !hasSelection ? failure : focusedPlace.value;
});

export const shownFile = computed((): SourceFile => {
  const followed = filesOfRun.value[sourcePlace.value?.file ?? 0];
  const current = (id: number | undefined) =>
    files.value.find((file) => file.id === id) ??
    filesOfRun.value.find((file) => file?.generated && file.id === id);
  return current(chosenFile.value) ?? current(followed?.id) ?? files.value[0];
});

/** The report's index for the shown file, or -1 if the run did not load it. */
export const shownIndex = computed(() =>
  filesOfRun.value.findIndex((file) => file?.id === shownFile.value.id),
);

/** The name of the range's file, unless that is the program's only one. */
export function fileNameOf({ file }: Pick<SourceRange, "file">): string | undefined {
  if (file === null || (file === 0 && result.value?.files.length === 1)) return undefined;
  return filesOfRun.value[file]?.name ?? report.value?.files?.[file]?.name;
}

export function lineOf(range: Pick<SourceRange, "file" | "line">): string {
  const name = fileNameOf(range);
  return range.file === null ? "a built-in" : `line ${range.line}${name ? ` of ${name}` : ""}`;
}

const sharedNames = computed(() => {
  const ran = report.value?.functions.filter(({ status }) => status !== "never-called") ?? [];
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  for (const { name } of ran) (seen.has(name) ? shared : seen).add(name);
  return shared;
});

/** With its line, if the name alone does not tell it from the others. */
export function functionName({ name, range }: FunctionReport): string {
  if (name === "(anonymous)") return `function on ${lineOf(range)}`;
  return sharedNames.value.has(name) ? `${name}, ${lineOf(range)}` : name;
}

export function compilationName({ function: name, id, osrEntry }: Compilation): string {
  return `${name}, compilation ${id}${osrEntry ? ` (OSR at ${lineOf(osrEntry)})` : ""}`;
}

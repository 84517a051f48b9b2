// What can be done to a program's files.
import { limits } from "virtual:engine-facts";
import { mainNameFor } from "../editor/language.ts";
import { count } from "../text.ts";
import { labelOf, newFile, type SourceFile, tidyPath } from "./files.ts";
import { changeFiles, files, warning } from "./program.ts";

/** Returns the file, unless the program has no room for it. */
export function addEmptyFile(): SourceFile | undefined {
  const taken = namedFiles().map(({ name }) => name);
  const extension = /\.[cm]?[jt]s$/.exec(taken[0] ?? "")?.[0] ?? ".js";
  let name = `lib${extension}`;
  for (let number = 2; taken.includes(name); number++) name = `lib${number}${extension}`;
  const file = newFile(name, "");
  return addFiles([file]) ? file : undefined;
}

/** Each takes the place of the file with its name, if the user agrees. Returns whether they were added. */
export function addFiles(added: SourceFile[]): boolean {
  const byName = new Map(namedFiles().map((file) => [file.name, file]));
  const replaced = added.filter(
    ({ name, text }) => byName.get(name)?.text && byName.get(name)?.text !== text,
  );
  const which = replaced.length === 1 ? replaced[0]?.name : count(replaced.length, "file");
  if (replaced.length > 0 && !confirm(`Replace ${which} of this program?`)) return false;
  for (const file of added) byName.set(file.name, file);
  const fits = byName.size <= limits.files;
  if (fits) changeFiles([...byName.values()], added[0]);
  warning.value = fits ? "" : `A program can have at most ${count(limits.files, "file")}.`;
  return fits;
}

export function renameFile(file: SourceFile, typed: string) {
  const name = tidyPath(typed.trim().replaceAll("\\", "/"));
  if (name === "" || name === labelOf(file)) return;
  const problem = problemWith(name);
  warning.value = problem ? `Cannot call the file ${name}: ${problem}.` : "";
  if (!problem) updateFile(file, { name });
}

export function updateFile(file: SourceFile, changes: Partial<SourceFile>) {
  changeFiles(
    files.value.map((other) => (other.id === file.id ? { ...other, ...changes } : other)),
    file,
  );
}

export function removeFile(file: SourceFile) {
  if (file.text.trim() && !confirm(`Remove ${file.name} and its text?`)) return;
  const rest = allBut(file);
  changeFiles(rest, rest[Math.max(0, files.value.indexOf(file) - 1)]);
}

export function makeMain(file: SourceFile) {
  changeFiles([file, ...allBut(file)], file);
}

/** Among others, the main file needs a name too. */
function namedFiles(): SourceFile[] {
  return files.value.map((file) => (file.name ? file : { ...file, name: mainNameFor(file.text) }));
}

function allBut(file: SourceFile): SourceFile[] {
  return files.value.filter(({ id }) => id !== file.id);
}

function problemWith(name: string): string | undefined {
  if (files.value.some((file) => file.name === name)) return "another file has that name";
  const isOdd = (part: string) => ["", ".", ".."].includes(part);
  if (name.split("/").some(isOdd)) return "a name looks like util.js or lib/util.js";
}

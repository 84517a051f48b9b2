// Files that the user chooses or drops.
import { limits } from "virtual:engine-facts";
import { messageOf } from "../engine/client.ts";
import { count, megabytes } from "../text.ts";
import { isCourseFile, takeCourseFile } from "./courses.ts";
import { renameDraft } from "./drafts.ts";
import { newFile, pack, type SourceFile, withMainFirst } from "./files.ts";
import { openAsDraft } from "./navigation.ts";
import { draftId, warning } from "./program.ts";
import { addFiles } from "./tabs.ts";
import { isLog, takeLog } from "./v8.ts";

/** Whether the files are a new program, or join the one that is open. */
export type Purpose = "open" | "add";
type Picked = [path: string, file: File];

const BYTE_ORDER_MARK_BYTES = 3;
const WEB_PAGE = /\.(x?html?|vue|svelte)$/i;
const NOT_A_PAGE =
  "a web page, and Bailout runs JavaScript without a page around it. Paste the code between its <script> tags, or open its .js files";
/** A file that is chosen by itself may have any other name. */
const FOREIGN_NAME = /\.(css|md|pdf|docx?|png|jpe?g|gif|webp|svg|zip|t?gz|tar|wasm|exe|py|java|c|cpp|rs)$/i;
/** What is taken from a folder. */
const SOURCE_NAME = /\.([cm]?[jt]s|json)$/;

/** A log of V8's among them is compared with the program, whether that comes with it or is open already. */
export async function takeFiles(purpose: Purpose, items: (File | FileSystemEntry)[]) {
  const [first] = items;
  if (items.length === 1 && first instanceof File && isCourseFile(first)) return takeCourseFile(first);
  const log = items.find((item) => item instanceof File && isLog(item));
  const sources = items.filter((item) => item !== log);
  if (sources.length > 0) await takeSources(purpose, sources);
  if (log instanceof File) await takeLog(log);
}

async function takeSources(purpose: Purpose, items: (File | FileSystemEntry)[]) {
  const folder = folderOf(items);
  try {
    const { picked, skipped } = await pick(items);
    const [main, ...others] = withMainFirst(await read(picked));
    if (!main) throw new Error(whyNoProgram(skipped, folder === undefined && items.length === 1));
    if (purpose === "add") addFiles([main, ...others]);
    else openAsDraft(pack([main, ...others], {}));
    if (purpose === "open" && folder && draftId.value) renameDraft(draftId.value, folder);
    if (skipped.length > 0 && !folder)
      warning.value ||= `Bailout runs only JavaScript and TypeScript, so it left out ${skipped.length > 1 ? count(skipped.length, "file") : skipped[0]}.`;
  } catch (error) {
    const what = folder
      ? `the folder ${folder}`
      : items.length === 1
        ? items[0]?.name
        : count(items.length, "file");
    warning.value = `Cannot open ${what}: ${messageOf(error)}.`;
  }
}

/** The name of the one folder that was dropped or chosen, if that is what the items are. */
function folderOf([first, second]: (File | FileSystemEntry)[]): string | undefined {
  if (first instanceof File) return first.webkitRelativePath.split("/")[0] || undefined;
  return second ? undefined : first?.name;
}

function whyNoProgram(skipped: string[], isOneFile: boolean): string {
  if (skipped.some((path) => WEB_PAGE.test(path)))
    return `${isOneFile ? "it is" : "there is only"} ${NOT_A_PAGE}`;
  if (isOneFile)
    return "it is not a JavaScript or TypeScript file. Their names end in .js, .mjs, .cjs or .ts";
  return "there is no file of JavaScript or TypeScript in it. Their names end in .js, .mjs, .cjs or .ts";
}

/** A drop's items can be read only during its event. */
export function droppedItems({ items }: DataTransfer): (File | FileSystemEntry)[] {
  return [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
}

/** Stops at the limits, before anything is read. */
async function pick(items: (File | FileSystemEntry)[]) {
  const picked: Picked[] = [];
  const skipped: string[] = [];
  const tooMuch = (limit: string) => {
    const hasPackages = picked.some(([path]) => /(^|\/)node_modules\//.test(path));
    const advice = hasPackages
      ? ", and node_modules counts too. Open only the files that the program needs"
      : "";
    return new Error(limit + advice);
  };
  let bytes = 0;
  for (const item of items) {
    // A single folder is the program's root.
    const root = items.length === 1 ? "" : `${item.name}/`;
    const isInFolder = !(item instanceof File) || item.webkitRelativePath !== "";
    for await (const [path, file] of item instanceof File ? [withPath(item)] : filesIn(item, root)) {
      if (isInFolder ? !SOURCE_NAME.test(path) || /(^|\/)\./.test(path) : isForeign(path)) {
        skipped.push(path);
        continue;
      }
      picked.push([path, file]);
      bytes += file.size - BYTE_ORDER_MARK_BYTES;
      if (picked.length > limits.files) throw tooMuch(`the limit is ${count(limits.files, "file")}`);
      if (bytes > limits.programBytes)
        throw tooMuch(`that is past the source limit of ${megabytes(limits.programBytes)}`);
    }
  }
  return { picked, skipped };
}

/** The files of a chosen folder come one by one, each with a path that starts with the folder's name. */
function withPath(file: File): Picked {
  return [file.webkitRelativePath.replace(/^[^/]*\//, "") || file.name, file];
}

function isForeign(path: string): boolean {
  return WEB_PAGE.test(path) || FOREIGN_NAME.test(path);
}

async function* filesIn(folder: FileSystemEntry, prefix: string): AsyncGenerator<Picked> {
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      const path = prefix + entry.name;
      if (entry.isDirectory) yield* filesIn(entry, `${path}/`);
      else if (SOURCE_NAME.test(path) || WEB_PAGE.test(path))
        yield [path, await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))];
    }
  }
}

function read(picked: Picked[]): Promise<SourceFile[]> {
  const readOne = async ([path, file]: Picked) => {
    const it = picked.length > 1 ? path : "it";
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(
        `the browser cannot read ${it}. If that is a folder, use "Open a folder" in the File menu`,
      );
    });
    const text = decode(bytes);
    if (text === undefined) throw new Error(`${it} is not UTF-8 text; save it as UTF-8`);
    if (/^\s*<(!doctype html|html)\b/i.test(text)) throw new Error(`${it} is ${NOT_A_PAGE}`);
    return newFile(path, text);
  };
  return Promise.all(picked.map(readOne));
}

function decode(bytes: ArrayBuffer): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

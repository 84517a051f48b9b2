// Files that the user chooses or drops.
import { limits } from "virtual:engine-facts";
import { messageOf } from "../engine/client.ts";
import { count, megabytes } from "../text.ts";
import { newFile, pack, type SourceFile, withMainFirst } from "./files.ts";
import { keepAsDraft, open, warning } from "./program.ts";
import { addFiles } from "./tabs.ts";
import { isLog, takeLog } from "./v8.ts";

/** Whether the files are a new program, or join the one that is open. */
export type Purpose = "open" | "add";
type Picked = [path: string, file: File];

const BYTE_ORDER_MARK_BYTES = 3;
/** What is taken from a folder. */
const SOURCE_NAME = /\.([cm]?[jt]s|json)$/;

/** A log of V8's among them is compared with the program, whether that comes with it or is open already. */
export async function takeFiles(purpose: Purpose, items: (File | FileSystemEntry)[]) {
  const log = items.find((item) => item instanceof File && isLog(item));
  const sources = items.filter((item) => item !== log);
  if (sources.length > 0) await takeSources(purpose, sources);
  if (log instanceof File) await takeLog(log);
}

async function takeSources(purpose: Purpose, items: (File | FileSystemEntry)[]) {
  try {
    const [main, ...others] = withMainFirst(await read(await pick(items)));
    if (!main) throw new Error("there is no JavaScript or TypeScript in it");
    if (purpose === "add") return void addFiles([main, ...others]);
    open(pack([main, ...others], {}), {});
    keepAsDraft();
  } catch (error) {
    const what = items.length === 1 ? items[0]?.name : count(items.length, "file");
    warning.value = `Cannot open ${what}: ${messageOf(error)}.`;
  }
}

/** A drop's items can be read only during its event. */
export function droppedItems({ items }: DataTransfer): (File | FileSystemEntry)[] {
  return [...items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
}

/** Stops at the limits, before anything is read. */
async function pick(items: (File | FileSystemEntry)[]): Promise<Picked[]> {
  const picked: Picked[] = [];
  let bytes = 0;
  for (const item of items) {
    // A single folder is the program's root.
    const root = items.length === 1 ? "" : `${item.name}/`;
    const found = item instanceof File ? [[item.name, item] satisfies Picked] : filesIn(item, root);
    for await (const [path, file] of found) {
      picked.push([path, file]);
      bytes += file.size - BYTE_ORDER_MARK_BYTES;
      if (picked.length > limits.files) throw new Error(`the limit is ${count(limits.files, "file")}`);
      if (bytes > limits.programBytes)
        throw new Error(`that is past the source limit of ${megabytes(limits.programBytes)}`);
    }
  }
  return picked;
}

async function* filesIn(folder: FileSystemEntry, prefix: string): AsyncGenerator<Picked> {
  const reader = (folder as FileSystemDirectoryEntry).createReader();
  const nextBatch = () => new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const entry of batch.filter(({ name }) => !name.startsWith("."))) {
      const path = prefix + entry.name;
      if (entry.isDirectory) yield* filesIn(entry, `${path}/`);
      else if (SOURCE_NAME.test(path))
        yield [path, await new Promise((done, fail) => (entry as FileSystemFileEntry).file(done, fail))];
    }
  }
}

function read(picked: Picked[]): Promise<SourceFile[]> {
  const readOne = async ([path, file]: Picked) => {
    const bytes = await file.arrayBuffer();
    try {
      return newFile(path, new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    } catch {
      throw new Error(`${picked.length > 1 ? path : "it"} is not UTF-8 text; save it as UTF-8`);
    }
  };
  return Promise.all(picked.map(readOne));
}

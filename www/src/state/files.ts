// A program is a list of files, of which the first is run. Links, drafts and the engine keep that one apart.
import type { Options } from "bailout";

export interface SourceFile {
  /** Stays through edits and renaming. */
  id: number;
  /** A path. A program that was only typed in has none, which lets it be a script, a module or TypeScript. */
  name: string;
  text: string;
  /** Made by `eval` or `Function` during a run. */
  generated?: boolean;
}

export type Files = [main: SourceFile, ...others: SourceFile[]];

/** A program as a link or a draft holds it. */
export interface Packed {
  source: string;
  files?: Record<string, string>;
  options?: Options | null;
}

const USUAL_MAIN = "main.js";
let lastId = 0;

export function newFile(name: string, text: string): SourceFile {
  return { id: ++lastId, name, text };
}

export function labelOf({ name }: SourceFile): string {
  return name || USUAL_MAIN;
}

export function unpack({ source, files, options }: Packed): [Files, Options] {
  const { main, files: more, ...rest } = options ?? {};
  const others = Object.entries({ ...more, ...files }).map(([path, text]) => newFile(tidyPath(path), text));
  return [[newFile(tidyPath(main ?? (others.length > 0 ? "script" : "")), source), ...others], rest];
}

export function pack([main, ...others]: Files, options: Options): Packed & { options: Options } {
  return {
    source: main.text,
    ...(others.length > 0 && { files: Object.fromEntries(others.map(({ name, text }) => [name, text])) }),
    options: main.name ? { ...options, main: main.name } : options,
  };
}

/** As the engine's report spells it. */
export function tidyPath(path: string): string {
  return path.replace(/^(\.?\/)+/, "");
}

/** Puts first the file that is most likely meant to be run. */
export function withMainFirst(files: SourceFile[]): SourceFile[] {
  const specifiers = files.flatMap(({ text }) => [
    ...text.matchAll(/\b(?:from|import|require)[\s(]*["'](.+?)["']/g),
  ]);
  const imported = new Set(specifiers.map(([, path = ""]) => stemOf(path)));
  const doubts = ({ name }: SourceFile) =>
    [
      !/\.[cm]?[jt]s$/.test(name) || name.endsWith(".d.ts"),
      /(^|\/)node_modules\//.test(name),
      stemOf(name) !== "main",
      imported.has(stemOf(name)),
      stemOf(name) !== "index",
      name.includes("/"),
    ].reduce((rank, doubt) => 2 * rank + Number(doubt), 0);
  const main = files.toSorted((a, b) => doubts(a) - doubts(b)).slice(0, 1);
  return [...main, ...files.filter((file) => !main.includes(file))];
}

function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
}

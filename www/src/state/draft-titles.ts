import { count } from "../text.ts";
import type { Draft } from "./drafts.ts";

const TITLE_CHARACTERS = 36;
const SAMPLE_CHARACTERS = 10_000;
/** A block comment, a run of line comments, or any other line. */
const PIECES = /\/\*[\s\S]*?\*\/|(?:\/\/.*\s*)+|\S.*/g;
/** What many programs start with, and so tells none apart. */
const BOILERPLATE =
  /^(#!|["']use \w+["'];?\s*$|import\b)|\brequire\(|^\/[/*][\s\S]*(copyright|licen[sc]e|eslint|@ts-)/i;

/** With the date where that is all that tells two apart. */
export function titlesOf(drafts: Draft[]): string[] {
  const titles = drafts.map(titleOf);
  return drafts.map((draft, index) => {
    const title = titles[index] ?? "";
    if (titles.indexOf(title) === titles.lastIndexOf(title)) return title;
    return `${title} · ${new Date(madeAt(draft)).toLocaleString()}`;
  });
}

export function madeAt({ id }: Draft): number {
  return Number.parseInt(id, 10);
}

export function titleOf({ name, source, files, options }: Draft): string {
  if (name) return name;
  const main = options?.main ?? "";
  const title = /^$|^(main|index)\.\w+$/.test(main)
    ? [main, firstWords(source)].filter(Boolean).join(", ")
    : main;
  return files ? `${title} (${count(Object.keys(files).length + 1, "file")})` : title;
}

function firstWords(source: string): string {
  const pieces = source.slice(0, SAMPLE_CHARACTERS).match(PIECES) ?? [];
  const line = [...pieces.filter((piece) => !BOILERPLATE.test(piece)), ...pieces]
    .flatMap((piece) => (piece.startsWith("/*") ? piece.replace(/^[\s/*]+|\*+\/$/gm, "") : piece).split("\n"))
    .find((line) => /[\p{L}\p{N}]/u.test(line));
  return [...(line ?? pieces[0] ?? "(empty)").trim()].slice(0, TITLE_CHARACTERS).join("");
}

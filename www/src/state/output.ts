import { signal } from "@preact/signals";
import { count } from "../text.ts";

/** Lines of one stream. The browser lays out only the chunks that are in sight. */
export interface Chunk {
  id: number;
  text: string;
  error: boolean;
}

const CHUNK_CHARACTERS = 5000;
/** A longer line is shown in pieces. */
const MAX_CHUNK_CHARACTERS = 20_000;
/** The engine cuts the output before it fills these, unless the two streams keep taking turns. */
const MAX_CHUNKS = 2000;

export const CUT_NOTICE = `The page shows the output up to its limit of ${count(MAX_CHUNKS, "turn")} between output and errors.`;

export const output = signal<{ chunks: Chunk[]; cut: boolean }>({ chunks: [], cut: false });

export function clearOutput() {
  output.value = { chunks: [], cut: false };
}

export function appendOutput(written: string, error: boolean) {
  if (output.value.cut) return;
  const chunks = [...output.value.chunks];
  const last = chunks.at(-1);
  let text = written;
  if (last?.error === error && last.text.length < CHUNK_CHARACTERS) text = (chunks.pop()?.text ?? "") + text;
  while (text && chunks.length < MAX_CHUNKS) {
    const end = Math.min(text.indexOf("\n", CHUNK_CHARACTERS) + 1 || text.length, MAX_CHUNK_CHARACTERS);
    chunks.push({ id: chunks.length, text: text.slice(0, end), error });
    text = text.slice(end);
  }
  output.value = { chunks, cut: text.length > 0 };
}

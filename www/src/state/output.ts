import { signal } from "@preact/signals";

/** Whole lines of one stream. The browser lays out only the chunks that are in sight. */
export interface Chunk {
  id: number;
  text: string;
  error: boolean;
}

const CHUNK_CHARACTERS = 4000;
const MAX_CHARACTERS = 1_000_000;
const MAX_CHUNKS = 2000;

export const output = signal<{ chunks: Chunk[]; cut: boolean }>({ chunks: [], cut: false });
let characters = 0;

export function clearOutput() {
  characters = 0;
  output.value = { chunks: [], cut: false };
}

export function appendOutput(written: string, error: boolean) {
  if (output.value.cut) return;
  const chunks = [...output.value.chunks];
  let text = written.slice(0, MAX_CHARACTERS - characters);
  characters += written.length;
  const last = chunks.at(-1);
  if (last?.error === error && last.text.length < CHUNK_CHARACTERS) text = (chunks.pop()?.text ?? "") + text;
  while (text) {
    const end = text.indexOf("\n", CHUNK_CHARACTERS) + 1 || text.length;
    chunks.push({ id: chunks.length, text: text.slice(0, end), error });
    text = text.slice(end);
  }
  output.value = { chunks, cut: characters > MAX_CHARACTERS || chunks.length > MAX_CHUNKS };
}

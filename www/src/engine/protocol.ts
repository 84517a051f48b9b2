import type { Options, Permalink, RunEvent, Term, V8Run } from "bailout";

/** What a worker can be asked to do. */
export interface Calls {
  runAsJson(source: string, options: Options): string;
  encodePermalink(permalink: Permalink): string;
  decodePermalink(link: string): Permalink;
  readV8Log(text: string): V8Run;
  glossary(): Term[];
}

export interface Request {
  module: WebAssembly.Module;
  call: keyof Calls;
  parameters: unknown[];
}

/** Each brings the events since the last. */
export type Reply = { events: RunEvent[] } & (
  | { kind: "events" }
  | { kind: "result"; value: unknown }
  | { kind: "error"; message: string }
);

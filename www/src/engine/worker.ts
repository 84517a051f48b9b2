import {
  decodePermalink,
  encodePermalink,
  glossary,
  initSync,
  type RunEvent,
  readV8Log,
  runAsJson,
} from "bailout";
import type { Calls, Reply, Request } from "./protocol.ts";

const calls: Calls = {
  runAsJson: (source, options) => runAsJson(source, options, tell),
  encodePermalink,
  decodePermalink,
  readV8Log,
  glossary,
};

self.onmessage = ({ data: { module, call, parameters } }: MessageEvent<Request>) => {
  try {
    initSync({ module });
    const value: unknown = Reflect.apply(calls[call], undefined, parameters);
    // The result makes any other news stale.
    reply({ kind: "result", value, events: waiting.filter(({ kind }) => kind === "output") });
  } catch (error) {
    reply({ kind: "error", message: describe(error), events: waiting });
  }
};

function describe(error: unknown): string {
  if (error instanceof WebAssembly.RuntimeError) return `panic (${error.message})`;
  return error instanceof Error ? error.message : String(error);
}

function reply(message: Reply) {
  self.postMessage(message);
  waiting = [];
}

// No timer fires during a run, so events wait for the engine's pulse. A flood of output thus becomes a few
// messages, and a quick run only one.
let waiting: RunEvent[] = [];

function tell(event: RunEvent) {
  const last = waiting.at(-1);
  const continuesLast = event.kind === "output" && last?.kind === "output" && last.error === event.error;
  if (continuesLast) last.text += event.text;
  else if (event.kind !== "pulse") waiting.push(event);
  else if (last) reply({ kind: "events", events: waiting });
}

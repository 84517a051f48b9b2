import { decodePermalink, encodePermalink, glossary, initSync, type RunEvent, run } from "bailout";
import type { Calls, Reply, Request } from "./protocol.ts";

const calls: Calls = {
  run: (source, options) => run(source, options, tell),
  encodePermalink,
  decodePermalink,
  glossary,
};

self.onmessage = ({ data: { module, call, parameters } }: MessageEvent<Request>) => {
  try {
    initSync({ module });
    const value: unknown = Reflect.apply(calls[call], undefined, parameters);
    flush();
    reply({ kind: "result", value });
  } catch (error) {
    flush();
    reply({ kind: "error", message: describe(error) });
  }
};

function describe(error: unknown): string {
  if (error instanceof WebAssembly.RuntimeError) return `panic (${error.message})`;
  return error instanceof Error ? error.message : String(error);
}

function reply(message: Reply) {
  self.postMessage(message);
}

// No timer fires during a run, so an event that waits may wait until the run ends. Each is therefore
// sent at once, unless there are so many that they would flood the page.
const WINDOW_MILLISECONDS = 100;
const MESSAGES_PER_WINDOW = 200;
let waiting: RunEvent[] = [];
let windowStart = 0;
let sentInWindow = 0;

function tell(event: RunEvent) {
  const last = waiting.at(-1);
  if (event.kind === "output" && last?.kind === "output" && last.error === event.error)
    last.text += event.text;
  else waiting.push(event);

  if (Date.now() - windowStart > WINDOW_MILLISECONDS) [windowStart, sentInWindow] = [Date.now(), 0];
  if (sentInWindow++ < MESSAGES_PER_WINDOW || event.kind === "before-check") flush();
}

function flush() {
  if (waiting.length > 0) reply({ kind: "events", events: waiting });
  waiting = [];
}

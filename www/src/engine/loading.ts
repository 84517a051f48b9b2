import wasmUrl from "bailout.wasm?url";
import { engineBytes } from "virtual:engine-facts";
import { signal } from "@preact/signals";

/** How much of the engine has arrived, from 0 to 1. Undefined once it is ready. */
export const loading = signal<number | undefined>(0);
/** Why the last download failed, until the next one starts. */
export const loadFailure = signal<string | undefined>(undefined);

let startAgain = () => {};

/** Whatever waits for the engine goes on waiting through failed downloads. */
export const compiled = loadUntilDone();

export function retryLoading() {
  startAgain();
}

async function loadUntilDone(): Promise<WebAssembly.Module> {
  addEventListener("online", retryLoading);
  // After a failure, a broken copy may be in the browser's cache.
  for (let cache: RequestCache = "default"; ; cache = "reload") {
    try {
      const module = await load(cache);
      loading.value = undefined;
      return module;
    } catch (error) {
      loadFailure.value = error instanceof Error ? error.message : String(error);
      await new Promise<void>((asked) => {
        startAgain = asked;
      });
      loadFailure.value = undefined;
      loading.value = 0;
    }
  }
}

async function load(cache: RequestCache): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(wasmUrl, { cache });
  if (!ok || !body) throw new Error(`HTTP ${status}`);
  let received = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      received += chunk.length;
      loading.value = received / engineBytes;
      stream.enqueue(chunk);
    },
  });
  // Not every server knows the type.
  const headers = { "content-type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body.pipeThrough(counter), { headers }));
}

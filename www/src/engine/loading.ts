import wasmUrl from "bailout.wasm?url";
import { engineBytes } from "virtual:engine-facts";
import { signal } from "@preact/signals";

/** How much of the engine has arrived, from 0 to 1. Undefined once it is ready, or has failed. */
export const loading = signal<number | undefined>(0);

export const compiled = load().finally(() => {
  loading.value = undefined;
});

async function load(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(wasmUrl);
  if (!ok || !body) throw new Error(`its code could not be loaded (HTTP ${status})`);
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

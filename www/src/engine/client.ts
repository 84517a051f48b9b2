import type { RunEvent } from "bailout";
import { compiled } from "./loading.ts";
import type { Calls, Reply, Request } from "./protocol.ts";
// An inline worker inherits the page's Content-Security-Policy, and restarts without the network.
import EngineWorker from "./worker.ts?worker&inline";

/** The engine in a worker of its own, doing one call at a time. */
export class Engine {
  #worker: Worker | undefined;
  #current: object | undefined;

  /** Abandons the call in progress, if any; an abandoned call never settles. */
  async call<Name extends keyof Calls>(
    call: Name,
    parameters: Parameters<Calls[Name]>,
    onEvent: (event: RunEvent) => void = () => {},
  ): Promise<ReturnType<Calls[Name]>> {
    this.stop();
    const ticket = {};
    this.#current = ticket;
    const module = await compiled;
    return new Promise((resolve, reject) => {
      if (this.#current !== ticket) return;
      this.#worker ??= new EngineWorker();
      const fail = (message: string) => {
        // After a trap the engine's memory is in an unknown state, so the next call gets a new worker.
        this.stop();
        reject(new Error(message));
      };
      this.#worker.onerror = (event) => fail(event.message || "the worker did not start");
      this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (this.#current !== ticket) return;
        data.events.forEach(onEvent);
        if (data.kind === "events") return;
        if (data.kind === "error") return fail(data.message);
        this.#current = undefined;
        resolve(data.value as ReturnType<Calls[Name]>);
      };
      this.#worker.postMessage({ module, call, parameters } satisfies Request);
    });
  }

  stop() {
    if (!this.#current) return;
    this.#worker?.terminate();
    this.#worker = this.#current = undefined;
  }
}

const helper = new Engine();
let queue: Promise<unknown> = Promise.resolve();

/** For quick calls, which must not wait for a long run. */
export function ask<Name extends keyof Calls>(call: Name, ...parameters: Parameters<Calls[Name]>) {
  const answer = queue.then(() => helper.call(call, parameters));
  queue = answer.catch(() => {});
  return answer;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

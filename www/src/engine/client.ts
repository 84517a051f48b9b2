import type { Options, Report, RunEvent } from "bailout";
import { compiled, retryLoading } from "./loading.ts";
import type { Calls, Reply, Request } from "./protocol.ts";
import { returnWorker, takeWorker } from "./workers.ts";

/** The engine in a worker, doing one call at a time. */
export class Engine {
  #worker: Worker | undefined;
  #current: object | undefined;

  async run(source: string, options: Options, onEvent?: (event: RunEvent) => void): Promise<Report> {
    return JSON.parse(await this.call("runAsJson", [source, options], onEvent));
  }

  /** Abandons the call in progress, if any; an abandoned call never settles. */
  async call<Name extends keyof Calls>(
    call: Name,
    parameters: Parameters<Calls[Name]>,
    onEvent: (event: RunEvent) => void = () => {},
  ): Promise<ReturnType<Calls[Name]>> {
    this.stop();
    const ticket = {};
    this.#current = ticket;
    retryLoading();
    const module = await compiled;
    // A quick call leaves its worker to this one.
    if (this !== helper) await queue;
    return new Promise((resolve, reject) => {
      if (this.#current !== ticket) return;
      const worker = takeWorker();
      this.#worker = worker;
      const fail = (message: string) => {
        // After a trap the engine's memory is in an unknown state, so the next call gets a new worker.
        this.stop();
        reject(new Error(message));
      };
      worker.onerror = (event) => {
        if (this.#current === ticket) fail(event.message || "the worker did not start");
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (this.#current !== ticket) return;
        data.events.forEach(onEvent);
        if (data.kind === "events") return;
        if (data.kind === "error") return fail(data.message);
        this.#worker = this.#current = undefined;
        returnWorker(worker);
        resolve(data.value as ReturnType<Calls[Name]>);
      };
      worker.postMessage({ module, call, parameters } satisfies Request);
    });
  }

  stop() {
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

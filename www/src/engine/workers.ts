// Each worker has an engine's memory of its own, so only one is kept between calls.
// An inline worker inherits the page's Content-Security-Policy, and restarts without the network.
import EngineWorker from "./worker.ts?worker&inline";

let idle: Worker | undefined;

export function takeWorker(): Worker {
  const worker = idle ?? new EngineWorker();
  idle = undefined;
  return worker;
}

export function returnWorker(worker: Worker) {
  idle?.terminate();
  idle = worker;
}

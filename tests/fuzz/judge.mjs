// Runs a program on V8 and in the package, and says whether they agree and whether the report is true.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { format } from "node:util";
import { createContext, runInContext, runInNewContext } from "node:vm";
import { falsehoods } from "./explanations/index.mjs";

/** Now and then a program doubles a string in a loop. It is not judged. */
const V8_MILLISECONDS = 1000;
const MAX_OUTPUT_LENGTH = 200_000;
/** The engine's own time limit does not reach into its compiler. */
const HANG_MILLISECONDS = 60_000;

export const FALSE_EXPLANATION = "an explanation is false";

// Their number is odd, so that each meets both machines. `eager` and `gcStress` cost three times the others.
const STRESSES = [
  ...Array(7).fill({}),
  ...Array(3).fill({ checkTypes: true }),
  ...[2, 3, 7, 17, 41].map((deoptEvery) => ({ deoptEvery })),
  { gcStress: true },
  { gcStress: true, deoptEvery: 13 },
  { tier: "eager" },
  { disable: ["refinement", "gvn", "escape-analysis"] },
  { disable: ["uint32", "ranges", "load-elimination"] },
  { disable: ["truncation", "licm", "shift-types"] },
  { disable: ["inlining", "osr", "store-elimination"] },
  { disable: ["escape-analysis"], deoptEvery: 11 },
];

/** Even seeds run in the stepper and odd ones as translated code. */
export function optionsFor(seed) {
  return { translate: seed % 2 ? "always" : "never", ...STRESSES[seed % STRESSES.length] };
}

export class Judge {
  #folder;
  #module;
  #engine;
  #instances = 0;
  /** Node can interrupt only what runs through a context. */
  #watched = createContext();

  constructor(packageFolder) {
    this.#folder = packageFolder;
    this.#module = new WebAssembly.Module(readFileSync(join(packageFolder, "bailout_bg.wasm")));
  }

  /**
   * The checker is on, so one run compares optimized code with the interpreter, and both with V8.
   * Gives `{ fault, detail }` if they differ, `{ report }` if they agree, and `{}` if the program is too heavy.
   */
  async compare(source, options) {
    const expected = runOnV8(source);
    // How far a runaway recursion gets depends on the engine.
    if (expected === undefined || expected.includes("stack overflow")) return {};
    // No revoked proxy is ever printed, but Node takes one whose element 0 is null for such.
    if (expected.includes("<Revoked Proxy>")) return {};
    this.#engine ??= await this.#instantiate();
    try {
      this.#watched.run = () => this.#engine.run(source, { ...options, listings: ["asm"], timeout: 20 });
      return verdict(runInContext("run()", this.#watched, { timeout: HANG_MILLISECONDS }), source, expected);
    } catch (error) {
      this.#engine = undefined;
      return { fault: "the engine crashed or hung", detail: String(error) };
    }
  }

  /** The package keeps its instance in a module variable, so a new one needs a new URL. */
  async #instantiate() {
    const engine = await import(`${pathToFileURL(join(this.#folder, "bailout.js"))}?${this.#instances++}`);
    engine.initSync({ module: this.#module });
    return engine;
  }
}

function verdict(report, source, expected) {
  const { status, error, output, verdict, notices, statistics } = report;
  if (status === "mismatch")
    return { fault: "the checker objects", detail: JSON.stringify(error ?? verdict) };
  if (status === "limit" && error.message.includes("memory")) return {};
  if (status !== "ok") return { fault: "it did not run to its end", detail: error.message };
  if (output !== expected) return { fault: "the output is not V8's", detail: difference(expected, output) };
  const internal = notices.find((notice) => notice.startsWith("Internal error"));
  if (internal) return { fault: "the compiler failed", detail: internal };
  if (statistics.untranslatable > 0) return { fault: "the translator declined", detail: "" };
  const [falsehood] = falsehoods(report, source);
  if (falsehood) return { fault: FALSE_EXPLANATION, detail: falsehood };
  return verdict.kind === "passed" || report.compilations.length === 0 ? { report } : {};
}

function difference(expected, actual) {
  const [left, right] = [expected.split("\n"), actual.split("\n")];
  const index = left.findIndex((line, index) => line !== right[index]);
  return `line ${index + 1} is ${right[index]} and should be ${left[index]}`;
}

/** Node's printer runs the traps of a proxy that is behind another, or is a prototype. Bailout's runs none. */
const QUIET_PROXIES = `globalThis.Proxy = new Proxy(Proxy, {
  construct: (Real, [target, handler]) =>
    new Real(target, new Real(handler, { get: (traps, name) => (console.isPrinting ? undefined : traps[name]) })),
});`;

function runOnV8(source) {
  let output = "";
  const host = { log, error() {}, isPrinting: false };
  function log(...values) {
    // An exception here could become a rejection that nobody handles.
    if (output.length > MAX_OUTPUT_LENGTH) return;
    host.isPrinting = true;
    output += `${format(...values)}\n`;
    host.isPrinting = false;
  }
  try {
    // Without the natives V8 only interprets: its own optimizer is not on trial.
    const plain = source.replace(/%[A-Z]\w+/g, "Boolean");
    runInNewContext(
      QUIET_PROXIES + plain,
      { console: host },
      { timeout: V8_MILLISECONDS, microtaskMode: "afterEvaluate" },
    );
    return output.length > MAX_OUTPUT_LENGTH ? undefined : output;
  } catch {
    return undefined;
  }
}

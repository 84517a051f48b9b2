// Runs the script on standard input in one engine, and prints its output and the time that it took
// as JSON. Loading the engine is not timed; parsing, compiling and warming up are.

import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

const WARM_UP_RUNS = 4;

/** Each loads its engine, and gives a function from a script to the lines that it passes to `print`. */
const engines = {
  bailout: () => loadBailout("auto"),
  profiled: () => loadBailout("auto", true),
  interpreter: () => loadBailout("interpreter"),
  warm: () => loadWarmBailout("auto"),
  "warm-interpreter": () => loadWarmBailout("interpreter"),
  quickjs: loadQuickJs,
  node: loadNode,
};

async function loadBailout(tier, profile = false) {
  const { initSync, run } = await import("../dist/pkg/bailout.js");
  initSync({ module: readFileSync(new URL("../dist/pkg/bailout_bg.wasm", import.meta.url)) });
  return (source) => {
    const report = run(source, { tier, profile, check: false, timeout: 0 });
    if (report.status !== "ok") throw new Error(report.error?.message ?? report.status);
    return report.output;
  };
}

async function loadWarmBailout(tier) {
  const run = await loadBailout(tier);
  for (let round = 0; round < WARM_UP_RUNS; round++) run(source);
  return run;
}

async function loadQuickJs() {
  const { getQuickJS } = await import("quickjs-emscripten");
  const context = (await getQuickJS()).newContext();
  let output = "";
  const print = context.newFunction("print", (line) => {
    output += `${context.getString(line)}\n`;
  });
  context.setProp(context.global, "print", print);
  return (source) => {
    context.unwrapResult(context.evalCode(source, "script.js", { type: "global" }));
    context.unwrapResult(context.runtime.executePendingJobs());
    return output;
  };
}

function loadNode() {
  let output = "";
  globalThis.print = (line) => {
    output += `${line}\n`;
  };
  return async (source) => {
    runInThisContext(source);
    await new Promise(setImmediate);
    return output;
  };
}

const source = readFileSync(process.stdin.fd, "utf8");
const run = await engines[process.argv[2]]();
const start = performance.now();
const output = await run(source);
console.log(JSON.stringify({ milliseconds: performance.now() - start, output }));

// Prints, as JSON, how many milliseconds the package takes to optimize functions of several kinds at
// two lengths. That is a run with the optimizer less one without, in a process that is warm.

import { readFileSync } from "node:fs";
import { initSync, run } from "../dist/pkg/bailout.js";

const LENGTHS = [200, 2000];
const ROUNDS = 5;

/** Each gives the statement at an index, of a function `f(x, list, point)` that returns `sum`. */
const kinds = {
  arithmetic: (index) => `sum = (sum * 3 + x + ${index}) % 1009;`,
  variables: (index) => `const v${index} = sum + x; sum = v${index} % ${index + 2};`,
  branches: (index) => `if ((sum + x) & 1) sum += ${index}; else sum ^= point.y;`,
  loops: (index) => `for (let i = 0; i < 2; i++) sum = (sum + list[i] + ${index}) | 0;`,
  objects: (index) => `point = { x: point.y + ${index}, y: point.x & 255 }; sum ^= point.x;`,
  calls: (index) => `sum = mix(sum, ${index});`,
};

function program(statement, length) {
  return `
    function mix(a, b) { return (a * 31 + b) & 0xffff; }
    function f(x, list, point) {
      let sum = 0;
      ${Array.from({ length }, (_, index) => statement(index)).join("\n")}
      return sum;
    }
    for (const x of [1, 2, 3, 4]) f(x, [1, 2], { x, y: 2 });
    %OptimizeFunctionOnNextCall(f);
    f(1, [1, 2], { x: 1, y: 2 });`;
}

function timeOfRun(source, tier) {
  const start = performance.now();
  const report = run(source, {
    tier,
    check: false,
    profile: false,
    timeout: 0,
    disable: ["osr"],
    translate: "never",
  });
  const milliseconds = performance.now() - start;
  const compilations = report.compilations.filter((compilation) => compilation.function === "f");
  if (report.status !== "ok" || compilations.length !== (tier === "auto" ? 1 : 0)) {
    throw new Error(report.error?.message ?? `f was compiled ${compilations.length} times`);
  }
  return milliseconds;
}

/** Repeats a short function, so that each sample lasts about as long and meets as much of the machine's noise. */
function sample(statement, length) {
  const source = program(statement, length);
  const repeats = Math.max(...LENGTHS) / length;
  let total = 0;
  for (let i = 0; i < repeats; i++) total += timeOfRun(source, "auto") - timeOfRun(source, "interpreter");
  return total / repeats;
}

function medianTimes(statement) {
  const rounds = Array.from({ length: ROUNDS }, () => LENGTHS.map((length) => sample(statement, length)));
  return LENGTHS.map((_, index) => rounds.map((round) => round[index]).sort((a, b) => a - b)[ROUNDS >> 1]);
}

initSync({ module: readFileSync(new URL("../dist/pkg/bailout_bg.wasm", import.meta.url)) });
for (const statement of Object.values(kinds)) sample(statement, LENGTHS[0]);
console.log(JSON.stringify(Object.entries(kinds).map(([kind, statement]) => [kind, medianTimes(statement)])));

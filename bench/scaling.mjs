// Times programs whose cost should grow with their job, at one size and at ten times that.
// Prints JSON: for each, its name and the two times in milliseconds. The argument is the path of the CLI.

import { execFileSync } from "node:child_process";

const ROUNDS = 3;

const eatString = (cut) => (size) =>
  `
  let text = "word ".repeat(${size}), letters = 0;
  while (text) { const end = text.indexOf(" "); letters += end + text.charCodeAt(0); text = ${cut}; }
  console.log(letters);`;

const slideWindow = (container, list) => (size) =>
  `
  const pending = ${container};
  let total = 0;
  for (let id = 0; id < ${size}; id++) { pending[id] = 1; if (id > 5) delete pending[id - 5]; ${list} }
  console.log(total);`;

const each = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

/** Has one long function compiled. */
const compiled = (body) => (size) =>
  `
  function g(x) { return x; } %NeverOptimizeFunction(g);
  function f(x) { ${each(size + 1, (i) => `let v${i} = 0;`)} ${body(size)} return v0; }
  %PrepareFunctionForOptimization(f); f(2); f(2); %OptimizeFunctionOnNextCall(f); console.log(f(2));`;

const shiftAll = (size) => `${each(size, (i) => `v${i} = v${i + 1};`)} v${size} = i + 0.5;`;
const sumAll = (size) => each(size, (i) => `v0 += v${i + 1};`);

/** `program` gives the source for a size. */
const inputs = {
  "compile-shifting-loop": {
    size: 600,
    program: compiled((size) => `for (let i = 0; i < x; i++) { ${shiftAll(size)} }`),
  },
  "compile-wide-catch": {
    size: 240,
    output: () => "0\n",
    program: compiled((size) => `try { ${each(size, (i) => `v${i} = g(${i});`)} } catch { ${sumAll(size)} }`),
  },
  "compile-early-returns": {
    size: 600,
    program: compiled((size) => each(size, (i) => `if (x < ${-i}) return ${i};`)),
  },
  "compile-many-loops": {
    size: 150,
    program: compiled((size) => each(size, () => "for (let i = 0; i < x; i++) v0 ^= i;")),
  },
  "string-slice": { size: 100_000, program: eatString("text.slice(end + 1)") },
  "string-trim": { size: 100_000, program: eatString("text.substring(end).trimStart()") },
  "string-replace": { size: 100_000, program: eatString('text.replace("word ", "")') },
  "deleted-indices": { size: 100_000, program: slideWindow("{}", "total += Object.keys(pending).length;") },
  "deleted-elements": {
    size: 100_000,
    // Node walks every index here.
    output: (size) => `${6 * size - 15}\n`,
    program: slideWindow("[]", "pending.forEach((one) => total += one);"),
  },
  "sparse-methods": {
    size: 10_000,
    // Node walks every index of these.
    output: (size) => `${size} ${size - 1}\n`,
    program: (size) => `
      const list = [];
      for (let i = 0; i < ${size}; i++) list[i * 40000] = i;
      list.reverse().unshift(0);
      console.log(list.slice(1).map((x) => x).flat().length, list.sort((a, b) => b - a)[0]);`,
  },
  "prototype-chain": {
    size: 4_000,
    output: () => "1\n",
    program: (size) => `
      let scope = { v: 1 };
      for (let i = 0; i < ${size}; i++) { scope = Object.create(scope); scope["k" + i] = i; }
      console.log(scope.v);`,
  },
  "console-labels": {
    size: 10,
    output: () => "done\n",
    program: (size) => `
      const text = "a".repeat(1e7);
      for (let i = 0; i < ${size}; i++) console.time(i + text);
      console.log("done");`,
  },
  "checker-big-object": {
    size: 50_000,
    flags: ["--deopt-every", "2"],
    program: (size) => `
      function f(a, o) { return (a + o.k1) | 0; }
      let o = {}, t = 0;
      for (let i = 0; i < ${size}; i++) o["k" + i] = i;
      for (let i = 0; i < ${size}; i++) t = f(t, o);
      console.log(t);`,
  },
};

function execute(command, flags, input) {
  return execFileSync(command, [...flags, "-"], { input, encoding: "utf8", stdio: "pipe" });
}

/** The best of a few runs, each of which must print what Node does. */
function time(cli, { program, output, flags = [] }, size) {
  const source = program(size);
  const expected = output?.(size) ?? execute(process.execPath, ["--allow-natives-syntax"], source);
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const printed = execute(cli, ["run", "--timeout", "120", ...flags], source);
    if (printed !== expected) throw new Error(`printed ${printed} instead of ${expected} in${source}`);
    return performance.now() - start;
  });
  return Math.min(...times);
}

const [cli, ...names] = process.argv.slice(2);
const wanted = Object.entries(inputs).filter(([name]) => names.length === 0 || names.includes(name));
const timesOf = (input) => [1, 10].map((factor) => time(cli, input, input.size * factor));
console.log(JSON.stringify(wanted.map(([name, input]) => [name, timesOf(input)])));

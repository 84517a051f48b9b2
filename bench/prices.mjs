// Measures on Node what the prices of crate/runtime/src/ledger/price.rs stand for, and shows the model's figure
// beside each. The arguments are the path of the CLI, and then parts of names.
//
// A probe is a loop's body with and without one thing. Node's times become instructions by the time of one
// instruction in the plain loops, where Bailout's count is all x86.

import { geometricMean, numberFromNode, PROCESSOR_TIME, printRow, reportOf } from "./cost-model.mjs";

const LENGTH = 500;
const list = (item) => `Array.from({ length: ${LENGTH} }, (_, i) => ${item})`;
const SETUP = `
  const numbers = ${list("i % 7")}, fractions = ${list("i + 0.5")}, points = ${list("({ x: i, y: 1 })")};
  const words = ${list("'word' + i")}, text = "some words here ".repeat(40).split("").join("");
  const mixed = ${list("({ ['k' + (i % 8)]: 0, x: i })")}, kept = new Array(8).fill(null);
  const opaque = [(n) => n + 1, (n) => n + 2];`;

const PLAIN = [
  "s += numbers[i]",
  "s += points[i].x * points[i].y",
  "if (text.charCodeAt(i) === 32) s++",
  "fractions[i] = i * 0.37",
  "s = (s + Math.max(numbers[i], i & 3)) | 0",
  "s += opaque[i & 1](i)",
];

/** The name, the body with it, the body without it, and what both need. */
const PROBES = [
  ["BYTECODE", "s += points[i].x * points[i].y", "", "%NeverOptimizeFunction(work);"],
  [
    "INTERPRETED_CALL",
    "s += f(i)",
    "s += i",
    "function f(n) { return n } %NeverOptimizeFunction(work); %NeverOptimizeFunction(f);",
  ],
  ["OBJECT", "p = { x: p.y, y: i }; s += p.x", "p.x = p.y; p.y = i; s += p.x"],
  ["SPARSE_STORE", "far[i] = i", "numbers[i] = i", "const far = numbers.slice(); far[5e6] = 1;"],
  [
    "PROXY_ACCESS",
    "s += proxies[i & 1].x",
    "s += points[i & 1].x",
    "const proxies = [0, 1].map((i) => new Proxy(points[i], {}));",
  ],
  ["NEW_REGEXP", "kept[0] = new RegExp('^w')", "kept[0] = points[i]"],
  ["FLOAT_REMAINDER", "s = (s * 31 + i) % 1000000007", "s = (s * 31 + i) % 1000003"],
  ["KEPT_OBJECT", "kept[i & 7] = { x: i, y: i }", "kept[i & 7] = points[i]"],
  ["KEPT_OBJECT, a box", "kept[i & 7] = i * 0.37", "kept[i & 7] = i"],
  ["OBJECT_BY_RUNTIME", "kept[i & 7] = numbers.slice(0, 3)", "kept[i & 7] = points[i]"],
  ["EIGHT_BYTES", "kept[i & 7] = numbers.slice()", "kept[i & 7] = numbers.slice(0, 3)"],
  [
    "GENERIC",
    "if (numbers[i] >= limit) s++",
    "if (numbers[i] >= 3) s++",
    "let limit = '3'; work(); limit = 3;",
  ],
  ["MEGAMORPHIC_HIT", "s += mixed[i].x", "s += points[i].x"],
  ["MEGAMORPHIC_STORE", "mixed[i].x = i", "points[i].x = i"],
  [
    "KEYED_HIT",
    "s += points[i][names[i & 1]]",
    "s += points[i].x + names[i & 1].length",
    "const names = ['x', 'y'];",
  ],
  [
    "DICTIONARY_ACCESS",
    "s += tables[i].x",
    "s += points[i].x",
    `const tables = ${list("({ __proto__: null, x: i })")};`,
  ],
  [
    "DICTIONARY_ENTRY",
    "const o = { x: i, y: i, z: i }; delete o.x; kept[0] = o",
    "kept[0] = { x: i, y: i, z: i }",
  ],
  ["SPARSE_LOAD", "s += far[i]", "s += numbers[i]", "const far = numbers.slice(); far[5e6] = 1;"],
  ["INDEX_AS_NAME", "if (numbers[-1]) s++", "if (numbers[1]) s++"],
  ["CHARACTER_BY_CALL", "if (text.charCodeAt(2 * i) === 32) s++", "if (text.charCodeAt(i) === 32) s++"],
  [
    "WIDENING",
    "const a = few.slice(); a[0] = 0.5; kept[0] = a",
    "const a = few.slice(); a[0] = 5; kept[0] = a",
    "const few = [1, 2, 3];",
  ],
  ["COPIED_PROPERTY", "kept[0] = { z: 1, ...points[i] }", "kept[0] = { z: 1, x: i, y: i }"],
  ["NEW_SHAPE, a class", "kept[0] = new (class { x = i })()", ""],
  ["LEAF_CALL", "s += words[i].indexOf('r')", "s += words[i].length"],
  ["CopyProperties", "kept[0] = { ...points[i] }", "kept[0] = { x: i, y: i }"],
  ["HasBinding", "with (points[1]) s += x", "s += points[1].x"],
  [
    "HOLE",
    "if (row[i]) s++",
    "if (full[i]) s++",
    "class Row extends Array {} const row = new Row(500), full = new Row(500).fill(0);",
  ],
  ["GENERATED_CODE", "if (i < 5) s += Function('return ' + serial++)() & 1", "", "let serial = 0;"],
  ["BUILTIN_CALL", "s += Object.keys(points[i]).length", "s += points[i].y"],
  ["STEP", "s += JSON.stringify(few).length", "", "const few = numbers.slice(0, 40);"],
  ["SEARCHED_ELEMENT", "s += numbers.indexOf(9)", ""],
  [
    "HASH_LOOKUP",
    "s += map.get(words[i])",
    "s += words[i].length",
    "const map = new Map(words.map((word, i) => [word, i]));",
  ],
  ["REGEXP_STEP", "if (/^[a-z ]*x/.test(text)) s++", ""],
  ["NUMBER_TO_STRING", "s += String(i + 0.37 * s).length", ""],
  ["MATH", "fractions[i] = Math.sin(i)", "fractions[i] = i"],
  ["RANDOM", "fractions[i] = Math.random()", "fractions[i] = i"],
  ["THROW", "try { if (i >= 0) throw i } catch { s++ }", ""],
  ["NEW_ERROR", "kept[0] = new Error('no')", ""],
];

const [cli, ...wanted] = process.argv.slice(2);
const program = (body, setup = "") =>
  `${SETUP}\nfunction work() { let s = 0, p = { x: 0, y: 0 }; for (let i = 0; i < ${LENGTH}; i++) { ${body} } return s; }\n${setup}\n`;

/** For one turn of the loop, once it is warm. */
function instructions(body, setup) {
  const [short, long] = [20, 40].map(
    (calls) =>
      reportOf(cli, `${program(body, setup)}for (let t = 0; t < ${calls}; t++) work();`).profile.cost,
  );
  return (long - short) / (20 * LENGTH);
}

/** The same in nanoseconds: the best of five rounds, after one to warm up. */
function time(body, setup) {
  const harness = `
    const clock = () => ${PROCESSOR_TIME};
    function round() {
      const start = clock();
      let calls = 0;
      for (let more = 1; clock() - start < 3e7; more *= 2) for (let t = 0; t < more; t++, calls++) work();
      return (clock() - start) / calls / ${LENGTH};
    }
    %NeverOptimizeFunction(round);
    round();
    console.log(Math.min(...Array.from({ length: 5 }, round)));`;
  return numberFromNode(program(body, setup) + harness);
}

/** What `--trace-opt` gives for the two phases that the program waits for, in nanoseconds. */
function compilationTime() {
  const functions = `for (let n = 0; n < 200; n++) {
    const f = Function("numbers", "let s = " + n + "; for (let i = 0; i < numbers.length; i++) s += numbers[i]; return s");
    %PrepareFunctionForOptimization(f); f(numbers); %OptimizeFunctionOnNextCall(f); f(numbers);
  }`;
  const parent = `
    const { stdout } = require("child_process").spawnSync(process.execPath, ["--allow-natives-syntax", "--trace-opt", "-"], { input: ${JSON.stringify(SETUP + functions)} });
    const waits = [...String(stdout).matchAll(/took ([\\d.]+), [\\d.]+, ([\\d.]+) ms/g)].map((match) => +match[1] + +match[2]);
    console.log(1e6 * waits.sort((a, b) => a - b)[waits.length >> 1]);`;
  return numberFromNode(parent);
}

const unit = geometricMean(PLAIN.map((body) => time(body) / instructions(body)));
console.log(`One instruction of optimized code takes ${unit.toFixed(3)} ns.\n`);
printRow("in instructions", "Node", "Bailout", "ratio");
const show = (name, node, model) =>
  printRow(name, node.toFixed(0), model.toFixed(0), (model / node).toFixed(2));
const isWanted = (name) => wanted.length === 0 || wanted.some((part) => name.includes(part));
for (const [name, slow, fast, setup] of PROBES.filter(([name]) => isWanted(name))) {
  show(
    name,
    (time(slow, setup) - time(fast, setup)) / unit,
    instructions(slow, setup) - instructions(fast, setup),
  );
}
if (isWanted("COMPILATION")) {
  const { profile, compilations } = reportOf(cli, `${program(PLAIN[0])}for (let t = 0; t < 20; t++) work();`);
  show("COMPILATION", compilationTime() / unit, profile.parts.compiling / compilations.length);
}

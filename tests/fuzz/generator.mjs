// Seeded programs that warm functions up on some kinds of value, optimize them, and then show them others.
//
// A program is a tree of `{ sort, parts }`, where a part is text or a tree. Any tree can take the place of
// another of its sort, which is how the shrinker keeps a program well formed.
import { readFileSync } from "node:fs";
import {
  CORE,
  EDGES,
  FRACTIONS,
  LEAVES,
  LISTS,
  OBJECTS,
  OTHERS,
  SMALL,
  SMI_EDGES,
  STRINGS,
  TOPICS,
} from "./grammar.mjs";

const POOLS = [SMALL, EDGES, FRACTIONS, OTHERS];
const SURPRISES = [{ pools: [EDGES] }, { pools: POOLS }, { objects: OBJECTS }, { lists: LISTS }];

export function generate(seed) {
  return new Generator(seed).program();
}

/** The program's text, after the definitions of the prelude that it needs. */
export function render(program) {
  const body = text(program);
  const needed = new Set(names(body));
  for (const name of needed) {
    for (const other of PRELUDE.get(name)?.names ?? []) needed.add(other);
  }
  const definitions = [...PRELUDE].filter(([name]) => needed.has(name));
  return definitions.map(([, { source }]) => source).join("") + body;
}

const text = (part) => (typeof part === "string" ? part : part.parts.map(text).join(""));
const names = (source) => source.match(/(?<![\w])(?<![^.]\.)[A-Za-z]\w*/g) ?? [];

const KEYWORDS = ["async", "class", "const", "function", "let", "var"];
const PRELUDE = new Map(
  readFileSync(new URL("prelude.js", import.meta.url), "utf8")
    .split(new RegExp(`^(?=${KEYWORDS.join("|")})`, "m"))
    .slice(1)
    .map((source) => [
      names(source).find((name) => !KEYWORDS.includes(name)),
      { source, names: names(source) },
    ]),
);

class Generator {
  /** How many functions are there to call. */
  functions = 0;
  expressionDepth = 0;
  blockDepth = 0;
  /** The pools of values that arguments are drawn from just now. */
  pools = [];

  constructor(seed) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
    const topics = Array.from({ length: this.pick([0, 1, 1, 2, 2, 2, 3, 3, 4]) }, () =>
      this.pick(Object.values(TOPICS)),
    );
    this.topics = [...new Set(topics)];
    this.topicShare = this.pick([0.4, 0.6, 0.8]);
  }

  program() {
    const shown = this.ofTopics("shown").map((name) => ({ sort: "optional", parts: [`${name}, `] }));
    const parts = ["function shown() { return [", ...shown, "]; }\n%NeverOptimizeFunction(shown);\n"];
    for (let count = this.pick([1, 1, 1, 2, 2, 3]); count > 0; count--)
      parts.push(this.function(count === 1));
    // A round is a compilation, which is most of what a program costs.
    for (const variety of this.pick([[0], [1], [0, 1], [0, 1]])) parts.push(this.round(variety));
    return { sort: "program", parts };
  }

  function(isLast) {
    const optional = (template) => this.expand("optional", `${template}\n`);
    const parts = [
      `function f${this.functions}(a, b, c, s, object, list) {\n`,
      ...(this.random() < 0.2 && this.ofTopics("isSloppy").length === 0 ? [optional("'use strict';")] : []),
      "const i = 1, j = 0;\n",
      ...[...CORE.locals, ...this.ofTopics("locals")].map(optional),
      ...Array.from({ length: isLast ? this.pick([1, 2, 2, 3]) : 1 }, () => this.statement()),
      isLast ? optional("note([@v, @v, @s, @o, @a]);") : "",
      this.expand("optional", "return @e;\n"),
      "}\n",
    ];
    this.functions++;
    return { sort: "optional", parts };
  }

  /** The first failed guard ends the optimized code, so the surprises come one at a time, mild ones first. */
  round(variety) {
    const last = this.functions - 1;
    const some = (values) => values.slice(0, 1 + Math.floor(variety * this.random() * values.length));
    const [strings, objects, lists] = [STRINGS, OBJECTS, LISTS].map((values) =>
      some(values.toSpliced(0, this.random() < 0.6 ? 0 : Math.floor(this.random() * values.length))),
    );
    const familiar = { pools: this.random() < 0.2 ? [FRACTIONS] : some(POOLS), strings, objects, lists };
    const call = (surprise) => {
      const { pools, strings, objects, lists } = { ...familiar, ...surprise };
      this.pools = pools;
      const rest = [strings, objects, lists].map((values) => this.pick(values)).join(", ");
      return this.expand("optional", `attempt(f${last}, @p, @p, @p, ${rest});\n`);
    };
    const optimized = this.random() < 0.9 ? last : Math.floor(this.random() * this.functions);
    const parts = [
      ...[{}, {}, {}].map(call),
      this.expand("optional", `%OptimizeFunctionOnNextCall(f${optimized});\n`),
      ...[{}, {}, { pools: [SMI_EDGES] }, { pools: [SMI_EDGES], strings: STRINGS }].map(call),
      ...Array.from({ length: 3 }, () => call(this.pick(SURPRISES))),
    ];
    return { sort: "optional", parts };
  }

  statement() {
    const nests = this.blockDepth < 2 && this.random() < (this.blockDepth === 0 ? 0.45 : 0.2);
    return this.expand("statement", `${this.template(nests ? "nests" : "statements")}\n`);
  }

  expand(sort, template) {
    const parts = template.split(/@(\w)/).map((part, index) => (index % 2 ? this.placeholder(part) : part));
    return { sort, parts };
  }

  placeholder(letter) {
    switch (letter) {
      case "b": {
        this.blockDepth++;
        const statements = Array.from({ length: this.pick([1, 1, 2]) }, () => this.statement());
        this.blockDepth--;
        return { sort: "statement", parts: ["\n", ...statements] };
      }
      case "k":
        return this.expand("k", this.pick(this.pick([SMALL, SMALL, SMALL, SMALL, EDGES, FRACTIONS])));
      case "p":
        return this.expand("k", this.pick(this.random() < 0.5 ? SMALL : this.pick(this.pools)));
      case "f":
        // Calls inside two loops, of functions with such calls, would take too long.
        return this.functions > 0 && this.blockDepth < 2
          ? this.deeper("e", `f${Math.floor(this.random() * this.functions)}(@e, @e, @v, @s, @o, @a)`)
          : this.placeholder("e");
      default: {
        const isLeaf = !(letter in CORE) || this.random() * 3 < this.expressionDepth + 0.4;
        return isLeaf
          ? this.expand(letter, this.pick(LEAVES[letter]))
          : this.deeper(letter, this.template(letter));
      }
    }
  }

  deeper(sort, template) {
    this.expressionDepth++;
    const tree = this.expand(sort, template);
    this.expressionDepth--;
    return tree;
  }

  template(kind) {
    const topics = this.topics.filter((topic) => kind in topic);
    return this.pick((topics.length > 0 && this.random() < this.topicShare ? this.pick(topics) : CORE)[kind]);
  }

  ofTopics(kind) {
    return this.topics.flatMap((topic) => topic[kind] ?? []);
  }

  pick(choices) {
    return choices[Math.floor(this.random() * choices.length)];
  }

  /** From 0 up to 1: a counter, mixed as MurmurHash3 finishes a hash. JavaScript has no seeded generator. */
  random() {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
}

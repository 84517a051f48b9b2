// Makes a failing program smaller for as long as it keeps failing.
import { render } from "./generator.mjs";

/** The least that can stand for a tree of each sort. */
const LEAST = {
  optional: [""],
  statement: [""],
  e: ["0", "a"],
  c: ["true", "false"],
  k: ["0"],
  i: ["0"],
  m: ["0"],
  K: ["'x'"],
  S: ["s"],
  A: ["list"],
  O: ["object"],
};

/** Changes `program` in place. It ends, because each change that is kept makes the text shorter. */
export async function shrink(program, fails) {
  let best = render(program);
  const tried = new Set();

  async function visit(tree) {
    const original = tree.parts;
    const least = (LEAST[tree.sort] ?? []).map((text) => [text]);
    const inner = descendants(tree).filter(({ sort }) => sort === tree.sort && sort !== "optional");
    for (const parts of [...least, ...inner.map((other) => other.parts)]) {
      tree.parts = parts;
      const source = render(program);
      if (source.length < best.length && !tried.has(source)) {
        tried.add(source);
        if (await fails(source)) {
          best = source;
          return visit(tree);
        }
      }
      tree.parts = original;
    }
    // The calls come last, and with them gone all further trials are cheaper.
    for (const child of children(tree).reverse()) await visit(child);
  }

  for (let before; before !== best; ) {
    before = best;
    await visit(program);
  }
  return best.replace(/\n+/g, "\n");
}

const children = (tree) => tree.parts.filter((part) => typeof part !== "string");
const descendants = (tree) => children(tree).flatMap((child) => [child, ...descendants(child)]);

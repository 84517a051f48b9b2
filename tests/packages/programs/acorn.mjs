import { parse, tokenizer } from "acorn";

const line = (i) =>
  `class C${i} extends B { #x = ${i}n; async *f([a, b] = []) { yield a.match(/a+/u) ?? b ** 2.5; } }`;
const source = Array.from({ length: 40 }, (_, i) => line(i)).join("\n");
const tree = parse(source, { ecmaVersion: 2023, locations: true });
console.log(tree.body.length, JSON.stringify(tree.body[39].body.body[1].key));
console.log([...tokenizer(source, { ecmaVersion: 2023 })].length);
try {
  parse("let a; let a;", { ecmaVersion: 2023 });
} catch (error) {
  console.log(error.message, error.loc);
}

import { dump, load } from "js-yaml";

const items = Array.from({ length: 60 }, (_, i) => ({
  id: i,
  name: `item: ${i}`,
  price: i / 4,
  tags: ["a", null, i % 2 === 0],
}));
const text = dump({ items, note: "two\nlines" });
console.log(text.slice(-120), load(text).items[7]);
console.log(load("base: &b { x: 0x10 }\ncopy: *b\ntext: >\n  folded\n  words\n"));
try {
  load("a: [1");
} catch (error) {
  console.log(error.name, error.reason);
}

// Lazy sequences made of generators, and a walk of a tree with `yield*`.

function* naturals() {
  for (let number = 1; ; number++) yield number;
}
function* map(items, change) {
  for (const item of items) yield change(item);
}
function* filter(items, keeps) {
  for (const item of items) if (keeps(item)) yield item;
}
function* take(items, count) {
  for (const item of items) {
    if (count-- === 0) return;
    yield item;
  }
}

class Tree {
  constructor(depth, value) {
    this.value = value;
    this.children = depth === 0 ? [] : [0, 1, 2].map((index) => new Tree(depth - 1, value * 3 + index));
  }
  *[Symbol.iterator]() {
    yield this.value;
    for (const child of this.children) yield* child;
  }
}

const tree = new Tree(7, 1);
let checksum = 0;
for (let round = 0; round < 30; round++) {
  const odd = filter(naturals(), (number) => number % 2 === 1);
  const scaled = map(odd, (number) => number * 3 + round);
  for (const number of take(scaled, 10000)) checksum = (checksum + number) % 1000003;
  for (const value of tree) checksum ^= value;
}
print(`checksum ${checksum}`);

// The runtime's short cuts give what the long way does, and step aside when a program could tell.
const show = (...values) => console.log(JSON.stringify(values));

// Built-in iterators are stepped directly, until their `next` is replaced.
const growing = new Set([1, 2]);
show([...growing], Array.from("a😀\ud800b"), Array.from(new Map([[1, 2]])), Array.from([1, , 3]));
const begun = growing.values();
begun.next();
show([...begun], [...begun], new Set(new Map([["k", 1]]).keys()).size);
const setIterator = Object.getPrototypeOf(begun);
const { next } = setIterator;
setIterator.next = function () {
  const { value, done } = next.call(this);
  return { value: value * 10, done };
};
show([...growing], Array.from(growing), Math.max(...growing));
setIterator.next = next;
try {
  show([...{ [Symbol.iterator]: () => ({ next }) }]);
} catch (error) {
  console.log(error.message);
}
class Doubled extends Set {
  add(value) {
    return super.add(value * 2);
  }
}
show([...new Doubled([1, 2])]);

// A map keeps its order while its chains are rebuilt.
const recent = new Map();
for (let index = 0; index < 200; index++) {
  recent.delete((index * 7) % 23);
  recent.set((index * 7) % 23, index);
  if (recent.size > 9) recent.delete(recent.keys().next().value);
}
show([...recent]);

// Copying sees what getters and setters do meanwhile.
const source = { a: 1, b: 2, c: 3 };
const meddler = {
  set a(value) {
    delete source.b;
    source.c = value + 0.5;
  },
};
show(Object.entries(Object.assign(meddler, source)));
const inherits = Object.create(Object.freeze({ fixed: 1 }));
inherits.fixed = 2;
inherits.free = 3;
show(inherits, "fixed" in inherits, "missing" in inherits, "length" in [], "name" in show);
const changing = { first: { toJSON: () => delete changing.second }, second: 2, third: 0.1 };
console.log(JSON.stringify(changing));
show(JSON.parse('[{"a":1,"b":2},{"a":1.5,"b":"x"},{"b":1,"a":2,"b":3},{"__proto__":1,"0":2}]'));
const table = { x: 1, y: 2, z: 3, w: 4 };
delete table.x;
for (let round = 0; round < 2; round++) {
  const seen = [];
  for (const key in table) seen.push(key, delete table.w);
  show(seen);
}

// Appending widens an array as a store would.
show([1, 2].concat([3], [4.5], ["x"], [, 6]), ["x"].concat([1]), [0.5].concat([1]), [...new Set([1, 1.5, "a"])]);
show([1, 2, 3].reverse(), [0.5, 1.5, 2.5].reverse(), [...Int16Array.of(1, 2, 300).reverse()]);
show([1, , null, [2, 3]].join("-"), [, ,].join("ab"), [0.5, -0].join(""));

// Ties round up, and only exact ones are ties.
show([0.5, 2.5, 0.125, 1.005, 8.345, -0.001, -0, -2.5, 1e20, 5e-324].map((number) => number.toFixed(2)));
show([0.5, 1.5, 2.5, -0.4, 2 ** 52 - 0.5].map((number) => number.toFixed(0)), (0.1).toFixed(30));
show(parseInt("zzzzzzzzzz", 36), parseInt("999999999999"), parseInt("9999999999999"), parseInt("-0x1f"));

// Letters decide before case, and signs come first.
const names = ["b", "B", "a1", "Ab", "aB", "a b", "a-b", "a_b", "ab", "", "10", "9", "~", "éa", "ea", "a\x01c"];
show(names.toSorted((left, right) => left.localeCompare(right)));
show("a".localeCompare("A", "en", { sensitivity: "base" }), "a10".localeCompare("a9", "en", { numeric: true }));
show(["b", "ab", "a", "\uffff", "😀", "a".repeat(40), `${"a".repeat(39)}B`].sort());

// A warm store adds a name to a dictionary itself, unless the object or a prototype has a say.
function fill(dictionary, prefix) {
  for (let i = 0; i < 400; i++) dictionary[prefix + i] = i;
  return dictionary;
}
const heard = [];
const parent = Object.defineProperties({}, { b390: { set: (value) => heard.push(value) }, b391: { value: "fixed" } });
const child = fill(fill(Object.create(parent), "a"), "b");
show(heard, child.b391, Object.keys(child).length, Object.keys(child).slice(-9, -6));
show(Object.keys(fill(fill(Object.preventExtensions(fill({}, "a")), "a"), "b")).length);
const trapping = new Proxy({}, { set: (_, key, value) => value !== 399 || heard.push(key) });
show(Object.keys(fill(Object.setPrototypeOf(fill({}, "a"), trapping), "b")).length, heard);

// A map is known by its type, whatever its prototype is.
const disguised = [Reflect.construct(Date, [], Map), Object.setPrototypeOf(new Map([[1, 2]]), Set.prototype), new Set([1]).values()];
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};
show(disguised.map((object) => attempt(() => Map.prototype.get.call(object, 1))));
show(disguised.map((object) => attempt(() => new Map().keys().next.call(object))));

// An attempt that fails leaves no group set for the next, and a search that fails leaves the last match.
show(/(?:(a)b|c)(d)?/.exec("ac"), /(a)?b(c)\d/.exec("abcbc1"), /(?=(x))y|z/.exec("xz"));
show(/(q)(r)?/.test("q"), /(1)(2)(3)(4)/.test("123"), RegExp.$1, RegExp.$2, RegExp.lastMatch);
show("aé😀b".match(/[^b]+/u), "aaé".match(/a{1,2}é?/), "\ude00😀".replace(/\ude00/gu, "x"), /$/y.exec("a"));

// Reactions run in the order in which they came, however many wait.
const order = [];
let settle;
const awaited = new Promise((_, reject) => {
  settle = reject;
});
for (let i = 0; i < 5; i++) awaited.catch((reason) => order.push(reason + i));
awaited.name = "kept";
settle("r");
awaited.catch(() => show(order, Object.keys(awaited)));

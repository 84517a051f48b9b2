const object = {};
const map = new Map([[0, "zero"], [NaN, "nan"], [object, "object"], ["ab", "string"], [2 ** 40, "large"]]);
console.log(map.get(-0), map.get(0 / 0), map.get(object), map.get({}), map.get(["a", "b"].join("")), map.get(2 ** 41 / 2), map.has("0"));
console.log(new Set([1, 0.5 + 0.5, -0, 0, "1"]), map.delete(NaN), map.delete(NaN), map.size);

// An iterator keeps its place while entries come, go and are compacted.
const set = new Set(Array.from({ length: 100 }, (_, index) => index));
const visited = [];
for (const item of set) {
  visited.push(item);
  for (let next = item; next < item + 20; next++) set.delete(next);
  if (item === 40) set.add(0);
}
console.log(visited, set.size);
const iterator = map.keys();
iterator.next();
map.clear();
map.set("after", 1);
console.log(iterator.next(), iterator.next(), map.set("late", 2) && iterator.next());
map.forEach((value, key, owner) => console.log(value, key, owner === map));

// Keys and values survive collections.
const kept = new Map();
for (let index = 0; index < 50; index++) kept.set(`key ${index}`, { half: index + 0.5 });
const weak = new WeakMap([[object, [1.5]]]);
gc();
console.log(kept.get("key 49"), [...kept.keys()][7], weak.get(object), new WeakSet([object]).has(object));

// A value in a weak map keeps alive the entry that it is the key of.
let link = object;
const chain = new WeakMap();
for (let index = 0; index < 5; index++) chain.set(link, (link = { index }));
link = null;
gc();
for (link = object; chain.has(link); ) link = chain.get(link);
console.log(link);

for (const attempt of [() => Map(), () => new Map([1]), () => weak.set(1, 1), () => Map.prototype.get.call(set)]) {
  try { attempt(); } catch (error) { console.log(error.name); }
}

// Methods skip runs of holes. They must still see inherited elements, and those that a callback adds.
const show = (list) => `${list.length} ${JSON.stringify({ ...list })}`;
const make = () => Object.assign(new Array(40), { 2: "c", 3: undefined, 17: "a", 18: NaN, 38: "b" });
const inheriting = () => Object.setPrototypeOf(make(), Object.assign(Object.create(Array.prototype), { 9: "p" }));
const arrayLike = () => ({ ...make(), length: 40, __proto__: Array.prototype });
const far = () => Object.assign(make(), { 3000: "z" });

for (const build of [make, inheriting, arrayLike, far]) {
  for (const change of [
    (list) => list.reverse(),
    (list) => list.sort(),
    (list) => list.shift(),
    (list) => list.unshift(1, 2),
    (list) => list.splice(1, 16, "x"),
    (list) => list.copyWithin(10, 0, 20),
    (list) => list.copyWithin(0, 15),
  ]) {
    const list = build();
    change(list);
    console.log(show(list));
  }
  const list = build();
  console.log(show(list.slice(3, 39)), show([0].concat(list)), show([list.slice()].flat()), list.join("").length);
  console.log(list.indexOf("b"), list.lastIndexOf("c"), list.lastIndexOf("p", 8), list.includes(NaN), list.join().length);
  console.log(show(list.map(String)), list.filter(() => true), list.flatMap(() => [, 1, , ,]).length);
  console.log(list.reduce((a, b) => `${a}${b}`), list.reduceRight((a, b) => `${a}${b}`), list.some((x) => x === "p"));
  const visited = [];
  list.every((_, index) => ((list[index + 5] = list[index + 5] ?? (index < 10 ? 0 : delete list[38])), visited.push(index)));
  console.log(visited.length, visited.slice(0, 9).join());
}

// Deleting most elements changes how the rest are stored, and nothing else.
for (const table of [{}, []]) {
  for (let id = 0; id < 700; id++) {
    table[id] = id / 2;
    if (id > 2) delete table[id - 3];
  }
  table[0] = "back";
  console.log(table, Object.values(table), 300 in table);
}

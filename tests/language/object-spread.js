// Spread copies plain objects field by field, or takes over their shape. Neither may show.
const copy = (source) => ({ ...source });
const symbol = Symbol("s");
class Secret {
  #hidden = 1;
  shown = 2;
  static has = (object) => #hidden in object;
}

const sources = [
  { a: 1, b: 2.5, c: "c", d: null, e: 5, f: 6, g: 7, h: 8, i: 9 },
  { [symbol]: 1, a: 2 },
  { 1: "one", a: 2 },
  { get a() { return 3; }, b: 4 },
  Object.defineProperty({ a: 1 }, "quiet", { value: 2 }),
  Object.freeze({ a: 1 }),
  Object.preventExtensions({ a: 1 }),
  Object.create({ inherited: 1 }),
  new Secret(),
  [1, 2],
  "ab",
  5,
  null,
];
for (const source of sources) {
  const first = copy(source);
  const second = copy(first);
  second.a = "changed";
  second.added = true;
  console.log(first, second, Object.getPrototypeOf(second) === Object.prototype, Secret.has(first));
}

// The source's shape is deprecated by the time it is copied.
const old = copy({ n: 1, m: 2 });
copy(old).n = 0.5;
console.log(copy(old), { m: 0, z: 1, ...old }, { __proto__: null, ...old });
const { n, ...rest } = copy(old);
console.log(n, rest);

let state = { count: 0, total: 0, name: "state" };
for (let i = 0; i < 2000; i++) state = { ...state, count: state.count + 1, total: state.total + (i < 1500 ? 1 : 0.5) };
console.log(state);

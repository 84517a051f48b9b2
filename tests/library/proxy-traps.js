// Which traps each operation calls, and in which order.
let log = [];
const handler = {};
for (const trap of Reflect.ownKeys(Reflect).filter((key) => typeof key === "string")) {
  handler[trap] = (...all) => {
    log.push(typeof all[1] === "string" || typeof all[1] === "symbol" ? `${trap} ${String(all[1])}` : trap);
    return Reflect[trap](...all);
  };
}
function trace(make, ...operations) {
  for (const operation of operations) {
    log = [];
    const result = operation(new Proxy(make(), handler));
    const traps = log.join(", ");
    console.log(result, "<-", traps);
  }
}

trace(
  () => Object.defineProperty({ a: 1, 2: "two", get b() { return this.a; } }, "hidden", { value: 0 }),
  (p) => p.a + p.b + p[2] + p.missing,
  (p) => (p.a = 2, p.c = 3, p[7] = 4),
  (p) => ["a" in p, delete p.a, delete p.hidden, Object.hasOwn(p, "b")],
  (p) => { const keys = []; for (const key in p) keys.push(key), delete p.b; return keys; },
  (p) => [Object.keys(p), Object.entries(p).length],
  (p) => ({ ...p }),
  (p) => JSON.stringify(p),
  (p) => [p instanceof Object, p instanceof Array, Object.prototype.isPrototypeOf(p), `${p}`],
  (p) => Object.isFrozen(Object.freeze(p)),
  (p) => Object.isSealed(Object.seal(p)),
  (p) => Object.getPrototypeOf(Object.setPrototypeOf(p, null)),
  (p) => p,
  // As a prototype.
  (p) => { const child = Object.create(p); child.own = child.a + child.b; return [child.own, "a" in child, child instanceof Map]; },
  (p) => { const keys = []; for (const key in { z: 0, __proto__: p }) keys.push(key); return keys; },
  (p) => { const list = Object.setPrototypeOf([, , , 3], p); return [list[2], Array.prototype.indexOf.call(list, 3)]; },
  (p) => ({ __proto__: p, a: 5, read() { return super.b; } }).read(),
);

trace(
  () => [3, , 1],
  (p) => [Array.isArray(p), Object.prototype.toString.call(p), JSON.stringify(p), [0].concat(p), [p].flat()],
  (p) => [...p],
  (p) => p.map((x) => x * 2),
  (p) => [p.reduce((a, b) => a + b), p.reduceRight((a, b) => a - b), p.some((x) => !x)],
  (p) => [0].flatMap(() => p),
  (p) => [p.push(4), p.shift()],
  (p) => p.reverse().length,
  (p) => p.splice(0, 2),
  (p) => [p.includes(undefined), p.lastIndexOf(3), p.join()],
);

trace(
  () => function Point(x) { if (new.target) this.x = x; else return [this, x]; },
  (p) => [typeof p, p.call(1, 2), new p(3).x],
  (p) => p.bind("this", 4)(),
  (p) => { class Child extends p {} return [new Child(5), new Child() instanceof p]; },
  (p) => Function.prototype.toString.call(p),
);

// A private name belongs to the proxy, and the insides of a built-in object to its target.
class Stamp extends (function (object) { return object; }) { #mark = 1; static read(object) { return #mark in object && object.#mark; } }
trace(() => new Map(), (p) => [Stamp.read(p), Stamp.read(new Stamp(p))], (p) => { try { p.size; } catch (error) { return error.name; } });

// Optimized code must not keep what it knows across an operation that can reach a trap.
const state = { count: 0 };
const counting = new Proxy({ x: 1, y: 2 }, new Proxy({}, { get: (_, trap) => (state.count++, Reflect[trap]) }));
class Base {}
function observe(object) {
  const counts = [state.count];
  object.x, counts.push(state.count);
  object instanceof Base, counts.push(state.count);
  for (const _ in object) counts.push(state.count);
  "y" in object, counts.push(state.count);
  object.x = 1, counts.push(state.count);
  return counts.join();
}
for (const object of [{ x: 1 }, { x: 1 }, counting, Object.create(counting), { x: 1 }]) console.log(observe(object));

const fibonacci = new Proxy({ 0: 0, 1: 1 }, { get: (known, n, self) => (known[n] ??= self[n - 1] + self[n - 2]) });
console.log(fibonacci[600]);
console.log("%o %s", new Proxy({ a: 1 }, {}), new Proxy([1], {}), new Proxy(class A {}, {}));

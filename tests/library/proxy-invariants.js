// A trap may not contradict what its target has promised.
"use strict";
const frozen = () => Object.freeze({ a: 1 });
const closed = () => Object.preventExtensions({ a: 1 });
const noAccessors = () => Object.defineProperty({}, "a", { get: undefined });
const permanent = () => Object.defineProperty({}, "a", { value: 1, writable: true });
const empty = () => ({});

function check(trap, operation, ...cases) {
  for (const [make, answer, extra] of cases) {
    try {
      console.log(trap, operation(new Proxy(make(), { [trap]: () => answer }), extra));
    } catch (error) {
      console.log(`${error}`);
    }
  }
}
check("get", (p) => p.a, [frozen, 2], [frozen, 1], [noAccessors, 2], [permanent, 2]);
check("set", (p) => (p.a = 2), [empty, 0], [frozen, 1], [noAccessors, 1], [permanent, 1]);
check("has", (p) => "a" in p, [frozen, 0], [closed, 0], [empty, 1]);
check("deleteProperty", (p) => delete p.a, [empty, 0], [frozen, 1], [closed, 1], [empty, 1]);
check("getOwnPropertyDescriptor", (p) => Object.getOwnPropertyDescriptor(p, "a"),
  [empty, 1], [frozen], [closed], [frozen, { value: 2 }], [empty, { value: 2 }], [permanent, { value: 1 }], [empty, { configurable: true }]);
check("defineProperty", (p, descriptor) => !!Object.defineProperty(p, "a", descriptor), [empty, 0, {}], [() => Object.freeze({}), 1, {}],
  [empty, 1, { configurable: false }], [frozen, 1, { value: 2 }], [permanent, 1, { writable: false }], [empty, 1, {}]);
check("ownKeys", Reflect.ownKeys, [empty, 1], [empty, [1]], [empty, ["a", "a"]], [frozen, []], [closed, ["a", "b"]], [permanent, ["b", "1", "a"]]);
check("getPrototypeOf", Object.getPrototypeOf, [empty, 1], [closed, null], [empty, null]);
check("setPrototypeOf", (p) => Object.setPrototypeOf(p, null), [empty, 0], [closed, 1]);
check("isExtensible", Object.isExtensible, [empty, 0], [closed, 0]);
check("preventExtensions", Object.preventExtensions, [empty, 0], [empty, 1], [closed, 1]);
check("construct", (p) => new p(), [() => Map, 1], [() => Map, [1]], [() => Math.abs, {}]);

const { proxy, revoke } = Proxy.revocable(function () {}, {});
revoke(), revoke();
console.log(typeof proxy, proxy, revoke);
for (const fail of [() => proxy.a, () => proxy(), () => new proxy(), () => Array.isArray(proxy), () => Proxy({}, {}), () => new Proxy(1, {}),
  () => new Proxy({}, { get: 1 }).a, () => Reflect.get(1), () => Reflect.construct(Map, [], 1)]) {
  try { fail(); } catch (error) { console.log(`${error}`); }
}

// Where other code throws, Reflect answers false.
const list = Object.defineProperty([1, 2], 0, { configurable: false });
console.log(Reflect.set(frozen(), "a", 2), Reflect.set(list, "length", 0), list.length, Reflect.set({}, "a", 1, 1), Reflect.set(noAccessors(), "a", 1));
console.log(Reflect.defineProperty(closed(), "b", {}), Reflect.defineProperty(new Uint8Array(1), 1, {}), Reflect.deleteProperty(frozen(), "a"));
console.log(Reflect.setPrototypeOf(closed(), null), Reflect.setPrototypeOf(list, Object.create(list)), Reflect.setPrototypeOf(Object.prototype, {}));
console.log(Reflect.construct(function () { this.made = new.target.name; }, [], Map), Reflect.get({ get a() { return this; } }, "a", 7), `${Reflect}`);
console.log(Object.create(new Proxy({ a: 1 }, {})), Object.create(new Proxy(new (class Point {})(), {})));
console.log([].includes.call(new Proxy({}, { get: (_, key) => (key === "length" ? 3 : key * 10) }), 20));
const behind = new Proxy(Object.assign(Object.create({ inherited: 1 }), { own: 2 }), {});
for (const object of [behind, Object.create(behind), new Proxy(Object.create(behind), {})]) for (const key in object) console.log(key);

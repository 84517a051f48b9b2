// The corners of the object model, and the words of its errors.
const show = (f) => { try { console.log(f()); } catch (error) { console.log(`${error.name}: ${error.message}`); } };

show(() => Object.getOwnPropertyNames({ b: 1, 2: 1, a: 1, 1: 1, 4294967295: 1, "01": 1 }).join());
show(() => { const o = { a: 1, b: 2, c: 3 }; delete o.a; o.a = 4; delete o.b; o.d = 5; return [JSON.stringify(o), %HasFastProperties(o)]; });
show(() => { const o = {}; for (let i = 0; i < 300; i++) o["k" + i] = i; return [o.k0, o.k299, Object.keys(o)[150], %HasFastProperties(o)]; });
show(() => { const keys = []; for (const key in Object.create({ a: 1, b: 1 }, { a: { value: 1 }, c: { enumerable: true } })) keys.push(key); return keys; });
show(() => [Object.getOwnPropertyNames(class { static m() {} }).sort(), Object.getOwnPropertyNames(() => {}), (function f(a, b) {}).bind(0, 1).name]);
show(() => { const f = () => {}; delete f.name; return [f.name, f.hasOwnProperty("name"), f.length]; });

show(() => { const a = []; a[1e6] = 1; return [a.length, Object.keys(a), %HasDictionaryElements(a)]; });
show(() => { const a = []; for (let i = 4999; i >= 0; i--) a[i] = i; return [a.length, a[4000], %HasDictionaryElements(a)]; });
show(() => { const a = []; a[2 ** 32 - 2] = 1; a[2 ** 32 - 1] = 2; return a.length; });
show(() => { const a = [1.5, 2.5, 3.5]; a.length = 1; a.length = 3; return a; });
show(() => { const a = [1, 2, 3]; Object.defineProperty(a, 1, { configurable: false }); a.length = 0; return a; });
show(() => { const a = [1.5, 0]; a[1] = new Float64Array(new Uint32Array([0xfff7ffff, 0xfff7ffff]).buffer)[0]; return [a, 1 in a]; });
show(() => { const a = new Uint8ClampedArray(3); a[0] = 2.5; a[1] = 300; a[2] = NaN; a[3] = a[-1] = a[1.5] = 1; return [Object.keys(a), ...a]; });
show(() => (function (a, b) { a = 5; arguments[1] = 6; return [arguments[0], b, arguments.length]; })(1, 2));
show(() => (function (a) { delete arguments[0]; arguments[0] = 2; return a; })(1));
show(() => { const s = new String("ab"); s[0] = s[5] = "x"; return [Object.keys(s), s[0], s.length]; });

show(() => null.x);
show(() => { undefined[0] = 1; });
show(() => { const o = { a: {} }; o.a.b(); });
show(() => { const arrow = () => {}; new arrow(); });
show(() => missing);
show(() => { "use strict"; Object.freeze({ x: 1 }).x = 2; });
show(() => { "use strict"; Object.freeze([1])[0] = 2; });
show(() => { "use strict"; Object.preventExtensions({}).x = 2; });
show(() => { "use strict"; ({ get x() {} }).x = 2; });
show(() => { "use strict"; "text".x = 2; });
show(() => { "use strict"; delete Object.seal({ x: 1 }).x; });
show(() => Object.defineProperty(Object.freeze({ x: 1 }), "x", { value: 2 }));
show(() => { [].length = -1; });
show(() => { const o = {}; o.__proto__ = Object.create(o); });
show(() => 1 instanceof 1);
show(() => "x" in "y");
show(() => Symbol() + "");
show(() => Object.create(null) + 1);
show(() => { class A { #x; static read(o) { return o.#x; } } A.read({}); });
show(() => { class A extends 1 {} });

for (const item of [(i) => i, (i) => i + 0.5, (i) => `item ${i}`]) {
  const queue = Array.from({ length: 101 }, (_, i) => item(i));
  for (let i = 0; i < 300; i++) queue.push(item(queue.shift().length ?? i));
  show(() => [queue.splice(0, 3), queue.length, queue[0], queue.at(-1)]);
}
show(() => ((...rest) => %HasObjectElements(rest))(1, 2));

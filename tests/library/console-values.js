const show = (...values) => values.forEach((value) => console.log(value));
show(-0, [-0], "text", ["it's", 'a "b"', `'"`, "'\"`", "\n\t\x01\x7f\\", "\ud800", "😀"], Symbol("s"), [Symbol()]);
show({}, [], { a: 1, "b-c": 2, 3: 4, $: 5, _: 6, "": 7, [Symbol("s")]: 8, ["__proto__"]: 9 });
show({ a: { b: { c: { d: 1 } } } }, [[[[1]], []]], { a: { b: { c: {} } } }, { a: { b: { c: new Map([[1, 2]]) } } });
show([1, , 3], new Array(5), [, , 1, , ], Object.assign([1], { extra: true }), Object.assign([], { 1e6: 1 }));
show({ get a() {}, set b(x) {}, get c() {}, set c(x) {} });

class Point { constructor(x, y) { this.x = x; this.y = y; } }
class Pixel extends Point { #hidden = 1; static count = 3; }
class Stack extends Array {}
function Old() { this.field = 1; }
show(new Point(1, 2), new Pixel(1, 2), Point, Pixel, class {}, Stack.from([1, 2]), new Old(), Old.prototype, Point.prototype, Pixel.prototype);
show(Old, () => {}, Math.max, Old.bind(null), Object.assign(function tagged() {}, { a: 1 }), { method() {}, arrow: () => 1 });
show(Object.create(null), Object.assign(Object.create(null), { a: 1 }), Object.create({ inherited: 1 }), Object.create(Object.create(null)));
show(Object.setPrototypeOf([1], null), { [Symbol.toStringTag]: "Own" }, new (class A { get [Symbol.toStringTag]() { return "B"; } })());
show(new Number(-0), new String("ab"), new Boolean(false), Object(Symbol("s")), Object.assign(new Number(1), { a: 1 }));
show(new Date(0), new Date(NaN), [new Date(1e12)], Math, JSON, (function () { return arguments; })(1, "a"));

const map = new Map([["a", 1], [{ key: 1 }, [2]]]);
show(map, new Map(), new Set([1, "a"]), new Set(), new WeakMap(), new WeakSet(), new (class Registry extends Map {})([[1, 2]]));
show(map.keys(), map.values(), map.entries(), new Set([1]).values(), new Set([1]).entries(), [1].values(), ""[Symbol.iterator]());
show(new Uint8Array(3), new Float64Array([0.5, -0, NaN]), new Int16Array(0), new ArrayBuffer(3), new DataView(new ArrayBuffer(2)));

const cycle = { name: "a", list: [] };
cycle.self = cycle;
cycle.list.push(cycle, cycle.list);
show(cycle, { [Symbol.for("nodejs.util.inspect.custom")]: () => "custom" }, [{ [Symbol.for("nodejs.util.inspect.custom")]: () => ({ a: 1 }) }]);

// Stacks name files, so these errors go without.
const bare = (error) => Object.assign(error, { stack: `${error.name}: ${error.message}` });
class ParseError extends Error {}
class Problem extends Error {}
show(bare(new RangeError("far")), [bare(new Error("inner"))], bare(new ParseError("p")), bare(new Problem("q")));
show(Object.assign(bare(new Error("coded")), { code: 7 }), bare(new Error("outer", { cause: bare(new TypeError("root")) })));

const symbol = Symbol("s");
const object = Object.defineProperties({ b: 1, 2: 2, [symbol]: 3, 1: 4 }, { hidden: { value: 5 }, twice: { get() { return this.b * 2; }, enumerable: true } });
console.log(Object.keys(object), Object.entries(object), Object.getOwnPropertyNames(object), Object.getOwnPropertySymbols(object));
console.log(Object.getOwnPropertyDescriptor(object, "hidden"), Object.getOwnPropertyDescriptor(object, "twice"), Object.assign({}, object, null, "a"));
console.log(Object.fromEntries(new Map([["a", 1]])), Object.hasOwn("ab", 1), Object.is(0, -0), Object.isFrozen(Object.seal({ a: 1 })), Object.isFrozen(Object.freeze([1])));
console.log([null, [], 1, "", new Date(), new Error(), Math, () => {}, new Set()].map((value) => Object.prototype.toString.call(value)).join(""));
console.log(Symbol.for("a") === Symbol.for("a"), Symbol.keyFor(Symbol.for("a")), Symbol.keyFor(symbol), symbol.description, Symbol.iterator.toString());

function add(a, b) { return [this, a, b].join(); }
const bound = add.bind("this", 1);
console.log(bound(2), bound.name, bound.length, add.call("t", 1), add.apply("t", { length: 2, 1: "b" }), `${add}`, `${Math.max}`, `${bound}`, `${[].map}`);

class HttpError extends Error { name = "HttpError"; }
const error = new HttpError("lost", { cause: 404 });
console.log(`${error}`, error.cause, Object.keys(error), error instanceof Error, TypeError("t").stack.split("\n")[0], new AggregateError([1], "m").errors);

const date = new Date(2020, 1, 29, 13, 5, 9, 7);
console.log(date.toISOString(), `${date}`, date.toUTCString(), date.toLocaleString("en-US"), date.getDay(), date.setMonth(12), date, new Date(-1e14));
for (const text of ["2020-03-07", "2020-03-07T10:00:00.5+01:30", "March 7, 2020 10:00 PM", "3/7/2020", "2020/03/07 10:00:00", "Sat, 07 Mar 2020 10:00:00 GMT", "2020-13-01", "soon"]) {
  console.log(new Date(text));
}
const start = process.hrtime();
console.log(process.hrtime(start).length, require("perf_hooks").performance.now() >= 0, Date.now() > 1e12, [] instanceof RegExp);
console.log(new Date(2020, 0).getYear(), Date.parse("1 2 3 4 5 6 7 8 9 x"));

const assert = require("node:assert");
const util = require("util");
const { EventEmitter, once } = require("events");
const { performance: clock, PerformanceObserver } = require("node:perf_hooks");
const { setTimeout: sleep } = require("node:timers/promises");

function failure(action) {
  try {
    action();
    console.log("passed");
  } catch (error) {
    console.log(error.name, error.code, JSON.stringify(error.message));
  }
}

const cyclic = () => ((self) => Object.assign(self, { self }))({ list: [1, , NaN] });
const pairs = [
  [cyclic(), cyclic()],
  [[1, 2], ["1", 2]],
  [0, -0],
  [[1, , 3], [1, undefined, 3]],
  [new Set([{ a: 1 }, 2]), new Set([2, { a: 1 }])],
  [new Map([[{}, 1]]), new Map([[{}, 2]])],
  [Object.create(null), {}],
  [new Date(1), new Date(2)],
  [/a/g, /a/g],
  [new Error("a"), new Error("b")],
  [new Uint8Array([1]), new Int8Array([1])],
  [new Uint8Array([1]).buffer, new Uint8Array([2]).buffer],
  [{ [Symbol.iterator]: 1 }, {}],
  [Object(1), Object(1)],
];
const holds = (check) => (pair) => {
  try {
    return check(...pair) ?? "y";
  } catch {
    return "n";
  }
};
console.log(pairs.map(holds(assert.deepStrictEqual)).join(""), pairs.map(holds(assert.deepEqual)).join(""));

failure(() => assert.strictEqual(1, 2));
failure(() => assert.strictEqual("a long text", "another one"));
failure(() => assert.equal(1, "2"));
failure(() => assert.notStrictEqual(1, 1));
failure(() => assert.deepStrictEqual({ a: 1, b: 2 }, { a: 2, b: 2 }));
failure(() => assert.strict.equal(1, "1", "my own words"));
failure(() => assert(0, new RangeError("my own error")));
failure(() => assert.deepStrictEqual([1], [2], "my own words"));
failure(() => assert.fail());
failure(() => assert.match("abc", /x/));
failure(() => assert.ifError(new Error("boom")));
failure(() => assert.throws(() => {}, TypeError));
failure(() => assert.throws(() => null.x, RangeError));
failure(() => assert.throws(() => null.x, { name: "TypeError", message: /null/ }));
failure(() => assert.throws(() => null.x, (error) => error instanceof TypeError));
failure(() => assert.doesNotThrow(() => assert.ok(false, "inner")));

console.log(util.format("%s has %d%%", "it", 5, { more: true }), util.inspect("text"));
console.log(util.inspect({ b: { c: { d: { e: 1 } } }, a: [1] }, { depth: null, compact: false, sorted: true }));
console.log(util.inspect({ a: { b: 1 } }, false, 0), { [util.inspect.custom]: (_, options, inspect) => inspect([1]) });
console.log(util.types.isDate(new Date()), util.types.isPromise({ then() {} }), util.types.isUint8Array(new Uint8Array()));

function Bell() {}
util.inherits(Bell, EventEmitter);
const bell = new Bell();
bell.once("ring", (times) => console.log("once", times)).prependListener("ring", () => console.log("first"));
console.log(bell.emit("ring", 1), bell.emit("ring", 2), bell.emit("other"), bell.listenerCount("ring"), bell.eventNames());
failure(() => bell.emit("error", "text"));

(async () => {
  await assert.rejects(Promise.reject(new TypeError("no")), TypeError);
  console.log(await assert.rejects(async () => {}).catch((error) => error.message));
  console.log(await util.promisify((a, done) => done(null, a + 1))(1), await util.promisify(setTimeout)(1, "woken"));
  setTimeout(() => bell.emit("late", 1, 2));
  console.log(await once(bell, "late"));
  new PerformanceObserver((list, observer) => {
    console.log(list.getEntries().map(({ name, entryType, duration }) => [name, entryType, duration >= 15]));
    observer.disconnect();
  }).observe({ entryTypes: ["measure"] });
  clock.mark("start");
  await sleep(20);
  clock.measure("nap", "start");
  console.log(clock === performance, performance.getEntriesByType("mark").length);
})();

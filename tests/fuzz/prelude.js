// What generated programs refer to. A program gets the definitions that it names, and those that they name.
// A definition lasts until the next `async`, `class`, `const`, `function`, `let` or `var` in the first column.
let notes = [];
function note(value) { if (value instanceof Error && value.message.includes("call stack")) console.log("stack overflow"); if (notes.length < 12) notes.push(value instanceof Error ? value.name : value); }
%NeverOptimizeFunction(note);
function attempt(f, a, b, c, s, object, list) {
  let result;
  try { result = f(a, b, c, s, object, list); } catch (error) { note("threw"); note(error); }
  console.log({ result, object, list, notes, shown: shown() });
  console.error(%ActiveTierIsTurbofan(f));
  notes = [];
}
%NeverOptimizeFunction(attempt);
var total = 0;
var limit = 10;
var kept = null;
var scanner = null;
const table = { x: 3, y: 4 };
const words = new Uint32Array([1, 0xffffffff, 0x80000000, 7]);
const bytes = new Int8Array([1, -2, 3, -4, 5]);
const floats = new Float64Array([0.5, -0, 3, 1e10]);
const longs = new BigInt64Array(2);
const clamped = new Uint8ClampedArray(4);
const map = new Map([[1, 2], ["bail", 3], [0.5, 4]]);
const set = new Set([0, 3, "x"]);
const weak = new WeakMap();
const loud = { valueOf: () => (note("valueOf"), 6) };
const next = ((calls) => () => ++calls)(0);
class Point {
  constructor(x, y) { this.x = x; this.y = y; }
  get sum() { return this.x + this.y; }
  scale(by) { return this.x * by; }
}
class Heavy extends Point {
  z = 1;
  constructor(x) { super(x, 2); }
  scale(by) { return super.scale(by) - this.z; }
}
class List extends Array {}
class Body {
  constructor(x) { this.x = x; this.speed = 0.25; }
  move(time) { this.x += this.speed * time; }
}
const body = new Body(1.5);
const other = new Body(-0.5);
class Account {
  static opened = 0;
  #balance = 0;
  constructor(balance) { this.#balance = balance; Account.opened++; }
  get balance() { return this.#balance; }
  set balance(balance) { this.#balance = balance; }
  #add(amount) { return (this.#balance += amount); }
  deposit(amount) { return this.#add(amount); }
  static is(object) { return #balance in object; }
  static peek(object) { return Account.is(object) ? object.#balance : -1; }
}
class Savings extends Account {
  x = 0.5;
  deposit(amount) { return super.deposit(amount * this.x); }
}
function Legacy(x) { this.x = x; if (x > 4) this.y = x; }
Legacy.prototype.twice = function () { return this.x * 2; };
function dictionary(x, y) { const made = { gone: 0, x, y }; delete made.gone; return made; }
function adder(by) { return (x) => x + by; }
function twice(f, x) { return f(f(x)); }
function descend(depth, x) { return depth <= 0 ? x : descend(depth - 1, x * 3) + depth; }
function count(first) { return arguments.length + arguments[1]; }
function sum() { let all = 0; for (let i = 0; i < arguments.length; i++) all += arguments[i]; return all; }
function alias(first) { arguments[0] = 5; first++; return first + arguments[0] + arguments[1]; }
function gather() { return [...arguments]; }
function rest(first, ...others) { return first + others.length + others[0]; }
function shift(point, by) { return point.y - by; }
function forward() { return shift.apply(this, arguments); }
function risky(x) { if (x > 7 || x < 0) throw x; return x + 1; }
function guarded(f, fallback) { try { return f(); } catch { return fallback; } }
function range(end) {
  let i = 0;
  const iterator = { next: () => ({ done: i >= end, value: i++ }), return: () => (note("closed"), {}) };
  return { [Symbol.iterator]: () => iterator };
}
function raise(x) { if (x > 100) limit = x; return 1; }
%NeverOptimizeFunction(raise);
function disturb(which) {
  if (which === 0) Point.prototype.scale = function (by) { return this.y + by; };
  else if (which === 1) Array.prototype[1] = 9;
  else if (which === 2) table.y = 0.5;
  else if (which === 3) Point.prototype.z = 5;
  else if (which === 4) shift = (point, by) => point.x + by;
  else if (which > 100) limit = which;
}
%NeverOptimizeFunction(disturb);
class Gear { constructor(teeth, ratio) { this.teeth = teeth; this.ratio = ratio; } }
class Rig { constructor(gear) { this.gear = gear; } }
const gear = new Gear(12, 1.5);
const rig = new Rig(new Gear(8, 0.25));
var spare = new Gear(3, 2.5);
function meddle(how) {
  if (how === -1) gear.ratio = 2.25;
  else if (how === 0.5) new Gear(0.5, 1);
  else if (how === undefined) rig.gear = { ratio: 4, teeth: 1 };
  else if (typeof how === "string") gear.ratio = how;
  else if (how > 2 ** 30) rig.gear.worn = true;
  else if (how > 1000) delete gear.teeth;
  else if (how < -1000) Object.setPrototypeOf(spare, Rig.prototype);
  return 1;
}
%NeverOptimizeFunction(meddle);
function* countdown(from) { try { while (from > 0) yield from--; } finally { note("counted"); } }
async function* trickle(first, second) { yield first; yield await second; }
async function eventually(x) { await null; return x; }
function tell(outcome) { console.log("later", outcome instanceof Error ? outcome.name : outcome, notes); notes = []; }
%NeverOptimizeFunction(tell);
function launch(f, d, e, surprise) {
  f(d, e).then(() => (%OptimizeFunctionOnNextCall(f), f(d, e))).then(() => f(surprise, e)).then(tell, tell);
}
%NeverOptimizeFunction(launch);
function drive(f, d, e, surprise) {
  for (const last of ["next", "next", surprise > 4 ? "throw" : "return"]) {
    const steps = f(d, e);
    for (const [method, sent] of [["next"], ["next", 1], ["next", last === "next" ? 2 : surprise], [last, 3], ["next"]]) {
      const step = steps[method](sent);
      if (step.then) step.then(tell, tell);
      else if (last !== "next") note(step.value);
    }
    %OptimizeFunctionOnNextCall(f);
  }
}
%NeverOptimizeFunction(drive);

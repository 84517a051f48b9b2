var total = 0;
var limit = 10;
var kept = null;
let notes = "";
const text = "bail\u03a9ut";
const table = { x: 3, y: 4 };
const words = new Uint32Array([1, 0xffffffff, 0x80000000, 7]);
const bytes = new Int8Array([1, -2, 3, -4, 5]);
const floats = new Float64Array([0.5, -0, 3, 1e10]);
const clamped = new Uint8ClampedArray(4);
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
function count(first) { return arguments.length + arguments[1]; }
function shift(point, by) { return point.y - by; }
function forward() { return shift.apply(this, arguments); }

// Ends one of the assumptions that optimized code may have made.
function disturb(which) {
  if (which === 0) Point.prototype.scale = function (by) { return this.y + by; };
  else if (which === 1) Array.prototype[1] = 9;
  else if (which === 2) table.z = 0.5;
  else if (which === 3) Point.prototype.z = 5;
  else %DeoptimizeFunction(f0);
}
function show(value) {
  if (value instanceof Error) return value.name;
  if (typeof value === "string") return value.length > 40 ? value.length + " units" : `'${value}'`;
  if (typeof value === "object" && value !== null) return "object";
  return Object.is(value, -0) ? "-0" : String(value);
}
function note(value) { notes = (notes + " " + show(value)).slice(-200); }
function attempt(f, a, b, c, object, list) {
  let result;
  try { result = f(a, b, c, object, list); } catch (error) { result = error; note("threw"); }
  const seen = [result, total, limit, object.x, object.y, object.z, kept?.x, list.length, list[0], list[1], list[3]];
  console.log([...seen, words[1], bytes[1], floats[1], clamped[1]].map(show).join(" ") + notes);
  notes = "";
  if (typeof total === "string") total = 0;
  if (typeof limit === "string") limit = 10;
}
%NeverOptimizeFunction(disturb);
%NeverOptimizeFunction(note);
%NeverOptimizeFunction(attempt);

// A typed array is iterated to its true length, whatever its `length` says.
class Vector extends Float64Array {
  get length() { return Math.hypot(this[0], this[1], this[2]); }
}
const [x, y, z] = new Vector([0, 1, 0]);
console.log(x, y, z);
const vector = new Vector([3, 4, 12]);
console.log([...vector].length, Array.from(vector), [...vector.keys()], [...vector.entries()].length, Math.max(...vector));
console.log(new Set(vector).size, Uint8Array.from(vector), [...Array.prototype.values.call(vector)]);
console.log([...Object.defineProperty(new Uint8Array(2), "length", { value: 5 })]);

// The iterator method is read once.
let reads = 0;
const counted = { 0: 1, length: 1, get [Symbol.iterator]() { reads++; return Array.prototype.values; } };
console.log(Array.from(counted), new Uint8Array(counted), reads);

// An array is walked by index, yet a `return` that appears meanwhile is called, on an iterator in the right state.
const prototype = Object.getPrototypeOf([][Symbol.iterator]());
function leave(list, late) {
  for (const item of list) {
    if (late) prototype.return = function () { console.log("closed before", this.next().value); return {}; };
    break;
  }
}
function outer() {
  for (const a of ["a", "b"]) {
    try {
      for (const b of ["c", "d"]) {
        const [first = new Map([{ get 0() { leave([1, 2], true); throw "thrown"; } }, "e"])] = [undefined, "f"];
      }
    } catch (error) {
      return error;
    }
  }
}
for (let i = 0; i < 3; i++) leave([1, 2], false);
console.log(outer());

const holey = [3, , 1, undefined, 2.5];
console.log(holey.map((x) => x * 2), holey.filter(() => true), holey.indexOf(undefined), holey.includes(undefined), holey.join("-"));
console.log(holey.slice().sort(), holey.toSorted(), holey.toReversed(), holey.slice().reverse(), holey.with(-1, 0), holey.toSpliced(1, 2, "a"));
console.log([, , 1, 2].reduce((a, b) => a + b), [1, 2].reduce((a, b) => `${a}${b}`, undefined), ["a", "b"].reduceRight((a, b) => a + b));
console.log([1, [2, [3, [4]]], , 5].flat(), [1, [2, [3, [4]]]].flat(Infinity), [1, 2].flatMap((x) => [x, [x]]));
console.log([1].concat([2.5, , 3], "x", [[4]], { length: 1, 0: "spread", [Symbol.isConcatSpreadable]: true }));
console.log(Array.from("a😀"), Array.from({ length: 3 }, (_, i) => i * i), Array.from(new Map([[1, 2]])), Array.of(7), Array(2), Array(1, 2));
console.log([NaN].includes(NaN), [NaN].indexOf(NaN), [0.5, -0].indexOf(0), [1, 2].indexOf(2.0), ["ab"].indexOf("a" + "b".repeat(1)), [1, 2, 1].lastIndexOf(1, -2));
console.log(new Array(4).fill(0.5, 1, -1), [1, 2, 3].fill("x", -1), [1, 2, 3, 4, 5].copyWithin(1, 0, 3), [...[5, 6].entries()], [1, 2, 3].findLast((x) => x < 3));

const queue = [1, 2, 3];
console.log(queue.unshift(0.5), queue.shift(), queue.splice(1, 1, "a", "b"), queue.pop(), queue.push({}), queue, queue.at(-1));
const like = { length: 2, 0: "a", 1: "b" };
Array.prototype.unshift.call(like, "z");
console.log(like, Array.prototype.map.call("ab", (x) => x + x));

// A callback that changes the array, and a hole that shows the prototype.
const shrinking = [1, 2, 3, 4];
shrinking.forEach((x) => console.log(x, shrinking.pop()));
Array.prototype[1] = "inherited";
const seen = [[0, , 2].map((x) => x).join(), [0, , 2].indexOf("inherited"), [0, , 2].slice().hasOwnProperty(1)];
Array.prototype.length = 0;
console.log(seen);

class Tagged extends Array {}
console.log(Tagged.of(1, 2).map((x) => x), Tagged.of(1, 2).slice(1), Tagged.of(1).concat(2));
const cycle = [1];
cycle.push(cycle, 2);
console.log(String(cycle));

// Sorting is stable, and a short array is compared in V8's order.
const records = Array.from({ length: 200 }, (_, index) => ({ key: (index * 7919) % 13, index }));
console.log(records.sort((a, b) => a.key - b.key).map((record) => record.index).join());
const calls = [];
console.log([10, 9, 1].sort(), [3, 1, 2].sort((a, b) => a > b), [4, 1, 5, 2, 3].sort((a, b) => (calls.push(`${a}${b}`), a - b)), calls.join());

for (const attempt of [() => [].reduce(Math.max), () => [].map(3), () => new Array(-1), () => [].sort(1), () => [].with(0, 0), () => Object.freeze([1]).push(2)]) {
  try { attempt(); } catch (error) { console.log(String(error)); }
}

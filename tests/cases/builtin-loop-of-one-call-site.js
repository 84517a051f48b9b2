// An inlined `map` knows the arrays of its own call, bets on no callback, and makes a holey array.
function apply(list, callback) {
  return list.map(callback);
}
const next = (number) => number + 1;
%PrepareFunctionForOptimization(apply);
console.log(apply([1, 2], next), apply([3], next));
%OptimizeFunctionOnNextCall(apply);
console.log(apply([1, 2], next), apply([1, 2], String), apply([1, 2], Math.sqrt), apply([], next));
console.log("optimized:", %ActiveTierIsTurbofan(apply));

// A callback that shortens the array fails a guard once, and then the built-in is called.
function sum(list, length) {
  let total = 0;
  list.forEach((number) => {
    total += number;
    list.length = length;
  });
  return total;
}
%PrepareFunctionForOptimization(sum);
console.log(sum([1, 2, 3].slice(), 3), sum([1, 2, 3].slice(), 3));
for (let round = 0; round < 2; round++) {
  %PrepareFunctionForOptimization(sum);
  %OptimizeFunctionOnNextCall(sum);
  console.log(sum([1, 2, 3].slice(), 1));
  console.log("optimized:", %ActiveTierIsTurbofan(sum));
}

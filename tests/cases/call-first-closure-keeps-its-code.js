// Code for a function's only closure folds what that captured, so a later closure neither runs nor deopts it.
function adder(step) {
  return (number) => number + step;
}
const first = adder(1);
%PrepareFunctionForOptimization(first);
console.log(first(1), first(2));
%OptimizeFunctionOnNextCall(first);
console.log(first(3));
const second = adder(10);
console.log("optimized:", %ActiveTierIsTurbofan(first), %ActiveTierIsTurbofan(second));
console.log(second("text"), second(1), first(4), [5, 6].map(first), [5, 6].map(second));
console.log("optimized:", %ActiveTierIsTurbofan(first), %ActiveTierIsTurbofan(second));
console.log(first(0.5));
console.log("optimized:", %ActiveTierIsTurbofan(first));
%PrepareFunctionForOptimization(second);
%OptimizeFunctionOnNextCall(second);
console.log(second(2), first(2), adder(100)(2));
console.log("optimized:", %ActiveTierIsTurbofan(second));

// The only closure makes the second one itself, in code that was made for the first.
function chain(depth) {
  return (goesOn) => (goesOn ? chain(depth + 1) : depth);
}
const link = chain(0);
%PrepareFunctionForOptimization(link);
console.log(link(false));
%OptimizeFunctionOnNextCall(link);
console.log(link(false), link(true)(false), link(true)(true)(false), link(false));

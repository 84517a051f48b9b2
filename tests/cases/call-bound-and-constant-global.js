// A bound function is inlined down to its target, and a store to a constant global bets on the same value.
var mode = 1;
const scale = Math.imul.bind(null, 3).bind(null);
function apply(number, nextMode) {
  mode = nextMode;
  return Reflect.apply(scale, null, [number]);
}
%PrepareFunctionForOptimization(apply);
console.log(apply(1, 1), apply(2, 1));
for (const [number, nextMode] of [[3, 1], [4, 2], [5, 3], ["6", 3]]) {
  %PrepareFunctionForOptimization(apply);
  %OptimizeFunctionOnNextCall(apply);
  console.log(apply(number, nextMode), mode);
  console.log("optimized:", %ActiveTierIsTurbofan(apply));
}

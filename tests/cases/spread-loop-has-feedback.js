// A spread after other items is a loop with feedback. One at the start of a literal takes any iterable.
const prepend = (list) => [0, ...list];
const copy = (list) => [...list];
function surprise(f, familiar, other) {
  %PrepareFunctionForOptimization(f);
  f(familiar), f(familiar);
  %OptimizeFunctionOnNextCall(f);
  console.log(f(familiar));
  console.log("optimized:", %ActiveTierIsTurbofan(f));
  console.log(f(other));
  console.log("optimized:", %ActiveTierIsTurbofan(f));
}
surprise(prepend, [], [1, 2]);
surprise(prepend, [3], new Set([4]));
surprise(copy, [], new Set([5]));

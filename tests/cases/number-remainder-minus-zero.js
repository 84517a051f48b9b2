// `%` tests for -0 though `=== 0` cannot tell, unless its operand is known to be an integer without a guard.
const guessed = (number) => number % 2 === 0;
const known = (number) => (number | 0) % 2 === 0;
for (const isEven of [guessed, known]) {
  %PrepareFunctionForOptimization(isEven);
  console.log(isEven(3), isEven(4));
  %OptimizeFunctionOnNextCall(isEven);
  console.log(isEven(-3), isEven(-4));
  console.log("optimized:", %ActiveTierIsTurbofan(isEven));
}

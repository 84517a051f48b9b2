// A whole number that was computed from floats, or read from an array of them, counts as a float in feedback.
const cases = [
  [(x) => x ** 2 + 1, 2, 2.5],
  [(x) => x * 0.5 + 1, 4, 3],
  [(list) => list[1] + 1, [0.5, 2], [0.5, 2.5]],
];
for (const [compute, whole, fraction] of cases) {
  %PrepareFunctionForOptimization(compute);
  console.log(compute(whole), compute(whole));
  %OptimizeFunctionOnNextCall(compute);
  console.log(compute(whole), compute(fraction));
  console.log("optimized:", %ActiveTierIsTurbofan(compute));
}

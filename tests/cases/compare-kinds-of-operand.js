// What `==`, `===`, `in`, `+` and a template bet on, and what they take without a deopt.
const object = { key: 1 };
const cases = [
  [(a, b) => a == b, [object, object], [object, {}], [object, null]],
  [(a, b) => a == b, [1, true], [0.5, false], [0, null]],
  [(a, b) => a === b, [object, null], [undefined, 1], [true, object]],
  [(a, b) => a === b, [object, true], [1, 1], ["a", object]],
  [(a, b) => a === b, [Symbol.iterator, Symbol.species], [Symbol.iterator, 1], [1, 1]],
  [(a, b) => a in b, ["key", object], [["k", "ey"].join(""), object], ["key", { other: 1 }]],
  [(a, b) => a + b, ["a", 1], ["a", null], [1, 2]],
  [(a) => `${a}`, [1], [object], [null]],
];
for (const [operate, usual, ...others] of cases) {
  %PrepareFunctionForOptimization(operate);
  console.log(operate(...usual), operate(...usual));
  %OptimizeFunctionOnNextCall(operate);
  for (const operands of [usual, ...others]) {
    console.log(operate(...operands));
    console.log("optimized:", %ActiveTierIsTurbofan(operate));
  }
}

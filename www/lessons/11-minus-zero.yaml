chapter: Numbers in registers
title: Minus zero
text: >-
  Optimized code computes with the processor's integers, but the results must be JavaScript's. The two differ in
  more than size. JavaScript has two zeros, and `0 * -5` is -0. An integer register has only one zero.


  So an integer multiplication needs a second guard, besides the one for overflow. It fails here, with `minus
  zero`.
program: |
  function product(a, b) {
    return a * b;
  }

  %PrepareFunctionForOptimization(product);
  product(2, 3);
  %OptimizeFunctionOnNextCall(product);
  const zero = product(0, -5);
  console.log(1 / zero);
question: >-
  Without that guard, what does `1 / zero` print?
choices: ["`-Infinity`, as now", "`Infinity`", "`NaN`"]
correct: 2
experiment:
  label: remove the guard
  options: { bugs: [no-minus-zero-check] }
  answer: >-
    It prints `Infinity`, which is wrong. The two zeros are equal for `===`, but a division tells them apart.

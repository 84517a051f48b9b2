title: Minus zero
text: >-
  **Integers have one zero; JavaScript has two.** `0 * -5` is -0, which no integer register can hold. So an
  integer multiply needs a guard for a zero result with a negative factor.
program: |
  function product(a, b) {
    return a * b;
  }

  product(2, 3);
  %OptimizeFunctionOnNextCall(product);
  const zero = product(0, -5);
  console.log(1 / zero);
question: >-
  Without that guard, what does `1 / zero` print?
experiment:
  label: remove the guard
  options: { bugs: [no-minus-zero-check] }
  answer: >-
    `Infinity` instead of `-Infinity`. The two zeros are equal, but division tells them apart.

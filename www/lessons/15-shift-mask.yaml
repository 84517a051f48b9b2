title: What an if tells the compiler
text: >-
  The compiler works out the range of each number, and the IR shows it in square brackets. Inside this `if`, `n`
  must be from 0 to 31. A line with `Refine` records that as `[0, 31]`.


  JavaScript uses only the low five bits of a shift's count, so `1 << n` usually has to cut `n` down first. Here
  the range proves that there is nothing to cut, and the shift, `Word32Shl`, takes `n` as it is.
program: |
  function shift(n) {
    if (n >= 0 && n < 32) {
      return 1 << n;
    }
    return 0;
  }

  %PrepareFunctionForOptimization(shift);
  shift(-1);
  shift(40);
  shift(3);
  %OptimizeFunctionOnNextCall(shift);
  console.log(shift(10));
view: { tab: ir, place: { line: 3 } }
question: >-
  What appears before the shift if the compiler learns nothing from an `if`?
choices: ["A guard on `n`", "An operation that computes `n & 31`", Nothing]
correct: 2
experiment:
  label: turn refinement off
  options: { disable: [refinement] }
  answer: >-
    A `Word32And` with 31 appears. The compiler can no longer prove that the count is in range. The same kind of
    proof removes the bounds check from most loops over an array.

title: Ranges and the shift mask
text: >-
  **A test teaches the compiler something.** JavaScript takes a shift count modulo 32. Inside this `if`, a
  `Refine` node narrows the type of `n` to 0 to 31, so the lowered IR needs no mask.
program: |
  function shift(x, n) {
    if (n >= 0 && n < 32) return x << n;
    return 0;
  }

  shift(1, -1);
  shift(1, 40);
  shift(1, 3);
  %OptimizeFunctionOnNextCall(shift);
  console.log(shift(1, 10));
view: { tab: ir }
question: >-
  What appears in the IR if tests no longer narrow types?
experiment:
  label: turn refinement off
  options: { disable: [refinement] }
  answer: >-
    A `Word32And` with 31 before the shift. The compiler can no longer prove that the count is in range.

title: Truncation
text: >-
  **A check that nobody can see may go.** `| 0` keeps only the low 32 bits, and a wrapping `add` gets those
  right. So this sum has no overflow guard, even when it passes 2³¹.
program: |
  function addTo(a, b) {
    const big = a << 20;
    return (big + b) | 0;
  }

  addTo(1, 2);
  %OptimizeFunctionOnNextCall(addTo);
  console.log(addTo(2047, 2000000));
view: { tab: ir }
question: >-
  Does the same call deopt without the `| 0`?
experiment:
  label: remove the | 0
  replace: "(big + b) | 0"
  with: "big + b"
  view: { tab: table }
  answer: >-
    Yes, with `overflow`. Now the caller sees the whole sum, 2148435072, which does not fit in a signed 32-bit
    integer.

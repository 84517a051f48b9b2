title: Guards that are not needed
text: >-
  The IR tab shows the form in which the compiler works on a function, its intermediate representation: each
  line computes one value. Operations whose names start with `Checked` have a guard.


  `| 0` keeps only the low 32 bits of a number, which is called **truncation**. An addition that overflows still
  gets those bits right. So this sum is a plain `Int32Add` without a guard, and it does not deoptimize although
  it overflows.
program: |
  function addTo(a, b) {
    const big = a << 20;
    return (big + b) | 0;
  }

  %PrepareFunctionForOptimization(addTo);
  addTo(1, 2);
  %OptimizeFunctionOnNextCall(addTo);
  console.log(addTo(2047, 2000000));
view: { tab: ir, place: { line: 3 } }
question: >-
  Does the same call deoptimize without the `| 0`?
choices: [Yes, No]
correct: 1
experiment:
  label: remove the | 0
  replace: "(big + b) | 0"
  with: "big + b"
  view: { tab: table }
  answer: >-
    Yes, with `overflow`. The caller now sees the whole sum, 2148435072, and that does not fit in an int32.

title: Safe uses of a uint32
text: >-
  **`x >>> 0` can exceed the largest int32,** yet it needs no guard while every use knows that the bits are
  unsigned. A deopt table is such a use. So `keep`, trained on small numbers, takes -1 in its stride.
program: |
  function elsewhere() {}
  %NeverOptimizeFunction(elsewhere);

  function keep(x) {
    const u = x >>> 0;
    elsewhere();
    return u & 0xff;
  }

  keep(1);
  %OptimizeFunctionOnNextCall(keep);
  console.log(keep(2));
  console.log(keep(-1));
question: >-
  What happens to `keep(-1)` if the compiler knows only signed integers?
experiment:
  label: turn uint32 off
  options: { disable: [uint32] }
  answer: >-
    It deopts with `lost precision`. The table of the call needs the exact `u`, and 4294967295 is no int32.

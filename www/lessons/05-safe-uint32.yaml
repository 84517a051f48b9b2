title: Safe uses of a uint32
text: >-
  **`x >>> 0` can exceed the largest signed 32-bit integer,** yet it needs no guard while every use knows that the bits are
  unsigned. A deopt table is such a use. `keep` has seen only small numbers, and yet
  `keep(-1)` causes no deopt.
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
    It deopts with `lost precision`. A deopt during `elsewhere()` would have to hand `u` to the interpreter.
    A signed 32-bit integer cannot hold 4294967295, so the compiler now guards against such a value.

title: Safe uses of a uint32
text: >-
  `x >>> 0` can be too large for an int32. It needs no guard for that, as long as everything that uses the bits
  knows that they are unsigned.


  A deopt table is one such use. The code could be thrown away during the call of `elsewhere()`, so that call
  has a table too, which is shown here. The arrow to `u` says uint32. `keep` has seen only small numbers, but
  `keep(-1)` does not deoptimize it.
program: |
  function elsewhere() {}
  %NeverOptimizeFunction(elsewhere); // Keeps the call a real call.

  function keep(x) {
    const u = x >>> 0;
    elsewhere();
    return u & 0xff;
  }

  %PrepareFunctionForOptimization(keep);
  keep(1);
  %OptimizeFunctionOnNextCall(keep);
  console.log(keep(2));
  console.log(keep(-1));
view: { tab: table, compilation: 0, point: 1 }
question: >-
  What happens to `keep(-1)` if the compiler knows only integers with a sign?
choices: [It prints another number, It deoptimizes, Nothing changes]
correct: 2
experiment:
  label: turn uint32 off
  options: { disable: [uint32] }
  view: { tab: table }
  answer: >-
    It deoptimizes with `lost precision`. If the call deoptimizes, the interpreter needs `u`. An int32 cannot
    hold 4294967295, so the compiler adds a guard, and that fails.
v8: >-
  This optimization comes from Crankshaft, V8's compiler until 2017. Today's V8 does what the experiment does:
  `keep(-1)` deoptimizes with `lost precision`.

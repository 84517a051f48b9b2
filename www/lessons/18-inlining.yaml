chapter: Calls and loops
title: Inlining
text: >-
  A call takes time, and hides from the compiler what happens inside. So when a call has always gone to one
  function, the compiler bets on that, and copies the function's body into the caller. This is **inlining**.


  Here `square` is inlined into `apply`, and then `n * n` overflows. The machine code has one frame, but the
  interpreter needs one for each function. So this deopt rebuilds two.
program: |
  function apply(callback, value) {
    const result = callback(value);
    return result - value;
  }
  const square = (n) => n * n;

  %PrepareFunctionForOptimization(apply);
  %PrepareFunctionForOptimization(square);
  apply(square, 3);
  %OptimizeFunctionOnNextCall(apply);
  console.log(apply(square, 4));
  console.log(apply(square, 100000));
question: >-
  What happens when `apply` is given another callback?
choices: [The new one is inlined too, A guard fails, "It runs `square` by mistake"]
correct: 2
experiment:
  label: pass another callback
  replace: "apply(square, 100000)"
  with: "apply((n) => n + n, 4)"
  answer: >-
    The guard `wrong call target` fails, and the next compilation would make a real call. That is why the first
    callback in a benchmark often seems to be the fastest.

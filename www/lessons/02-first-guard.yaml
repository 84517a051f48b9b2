title: The first guard
text: >-
  **Optimized code is a bet.** `increment` has only seen small integers (Smis), so it adds with one
  instruction, behind a guard that tests the bet. `%OptimizeFunctionOnNextCall` just saves us the warm-up.
program: |
  function increment(n) {
    return n + 1;
  }

  increment(1);
  %OptimizeFunctionOnNextCall(increment);
  console.log(increment(2));
  console.log(increment(3));
question: >-
  The x86 cannot join strings. What does `increment("3")` print?
experiment:
  label: pass a string
  replace: "increment(3)"
  with: 'increment("3")'
  answer: >-
    `31`, as JavaScript demands. The guard `not a Smi` fires, the x86 is thrown away, and the interpreter
    finishes the call. That is a deoptimization, or deopt.

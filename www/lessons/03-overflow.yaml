title: Overflow and the rebuilt frame
text: >-
  **A deopt can strike in the middle of a loop.** When `product` outgrows 32 bits, it and `i` exist only as
  raw machine words. The table says where, so the interpreter can carry on from that very turn.
program: |
  function factorial(n) {
    let product = 1;
    for (let i = 2; i <= n; i++) {
      product *= i;
    }
    return product;
  }

  factorial(5);
  %OptimizeFunctionOnNextCall(factorial);
  console.log(factorial(13));
question: >-
  Without the overflow guard, does the program crash?
experiment:
  label: remove the guard
  options: { bugs: [no-overflow-check] }
  answer: >-
    No, and that is worse: it prints 1932053504, the low 32 bits of 6227020800. Only the checker notices.

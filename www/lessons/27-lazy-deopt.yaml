chapter: Bets without guards
title: Lazy deopts
text: >-
  `rate` has never changed, so the compiler builds its value into `price`, without any guard. Such a bet is an
  **assumption**. The engine watches the variable instead, and an assignment invalidates the code.


  Here that happens while `price` is waiting for `maybeRaise` to return. Its code cannot stop in the middle of a
  call, so it deoptimizes when the call ends. That is a **lazy deopt**. The deopts at guards are called eager.
program: |
  var rate = 2;
  function maybeRaise(really) {
    if (really) rate = 3;
  }
  %NeverOptimizeFunction(maybeRaise);

  function price(amount, raise) {
    maybeRaise(raise);
    return amount * rate;
  }

  %PrepareFunctionForOptimization(price);
  price(10, false);
  %OptimizeFunctionOnNextCall(price);
  console.log(price(10, false));
  console.log(price(10, true));
question: >-
  What is the second price if the old code just carries on?
choices: ["20", "30", It crashes]
correct: 1
experiment:
  label: skip the lazy deopt
  options: { bugs: [no-lazy-deopt] }
  answer: >-
    It is 20 instead of 30, because the old rate is still in the instructions.

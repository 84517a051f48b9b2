title: Lazy deopt
text: >-
  **Some bets have no guard.** `rate` has never changed, so its value is built into `price`. Assigning it
  invalidates that code while it waits in a call, and it deopts when the call returns.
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

  price(10, false);
  %OptimizeFunctionOnNextCall(price);
  console.log(price(10, false));
  console.log(price(10, true));
question: >-
  What is the second price if the stale code just carries on?
experiment:
  label: skip the lazy deopt
  options: { bugs: [no-lazy-deopt] }
  answer: >-
    20 instead of 30: the old rate is still in the instructions.

title: Why deopt loops end
text: >-
  **Each deopt widens the feedback, and feedback never narrows.** `twice` bets on small integers, then on
  numbers, and then on nothing. Follow the timeline: no guard fails twice.
program: |
  function twice(x) {
    return x + x;
  }
  %PrepareFunctionForOptimization(twice);

  for (const value of [1, 0.5, "a", 1, 0.5, "a"]) {
    twice(value);
    %OptimizeFunctionOnNextCall(twice);
  }
  console.log(twice(21));
question: >-
  How many deopts are there if the string comes first?
experiment:
  label: start with the string
  replace: '[1, 0.5, "a", 1, 0.5, "a"]'
  with: '["a", 1, 0.5, "a", 1, 0.5]'
  answer: >-
    Just one. It takes the feedback straight to its widest, so the second compilation has no bet left to lose.

title: Why deopts come to an end
text: >-
  After a deopt the interpreter adds the new value to its feedback, and feedback never forgets. So the next
  compilation makes a safer bet.


  `twice` first bets on small integers, and loses to 0.5. Then it bets on numbers, and loses to a string. The
  third compilation takes any value. The same values come a second time, but the timeline shows no more deopts.
program: |
  function twice(x) {
    return x + x;
  }

  for (const value of [1, 0.5, "a", 1, 0.5, "a"]) {
    %PrepareFunctionForOptimization(twice);
    twice(value);
    %OptimizeFunctionOnNextCall(twice);
  }
  console.log(twice(21));
view: { tab: table }
question: >-
  How many deopts are there if the string comes first?
choices: [None, One, Two]
correct: 2
experiment:
  label: start with the string
  replace: '[1, 0.5, "a", 1, 0.5, "a"]'
  with: '["a", 0.5, 1, "a", 0.5, 1]'
  answer: >-
    There is one. The first compilation bets on strings, and its guard fails at 0.5. With both strings and
    numbers in its feedback, the second compilation takes any value. Its only guard is against a string that is
    too long to join.

title: "Exercise: lose a bet"
text: >-
  This time you want a deopt. `share` divides one small integer by another, and the source marks the guards that
  this takes. Select one to read what it bets on.
program: |
  function share(total, people) {
    return total / people;
  }

  %PrepareFunctionForOptimization(share);
  share(12, 4);
  %OptimizeFunctionOnNextCall(share);
  console.log(share(20, 5));
exercise:
  task: >-
    Change the numbers in the last line, so that the guard `minus zero` fails.
  output: any
  deopt: minus zero
  keep: ["return total / people;"]
  hint: >-
    Which two whole numbers give -0 when you divide them? Passing -0 itself fails an earlier guard, since it is
    no small integer.
  solution:
    replace: "share(20, 5)"
    with: "share(0, -5)"
    answer: >-
      Zero divided by a negative number is -0. Try to make each of the other guards fail too.

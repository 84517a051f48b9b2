title: Arrays have kinds
text: >-
  An array's shape says what it holds: only small integers, only numbers, or anything. That is its **elements
  kind**, which also says whether there may be gaps, or holes. The narrower the kind, the less the code must
  test about each element.


  `pick` makes two bets: that the array holds small integers, and that the index is inside it. The last call
  asks for a fourth element of three, and loses the second bet with `out of bounds`.
program: |
  function pick(array, i) {
    return array[i];
  }

  %PrepareFunctionForOptimization(pick);
  pick([1, 2, 3], 0);
  %OptimizeFunctionOnNextCall(pick);
  console.log(pick([4, 5, 6], 1));
  console.log(pick([7, 8, 9], 3));
question: >-
  `pick([7, 8.5, 9], 0)` reads a plain 7. Which guard fails?
choices: [None, "`not a Smi`", "`wrong map`"]
correct: 3
experiment:
  label: put 8.5 in the array
  replace: "[7, 8, 9], 3"
  with: "[7, 8.5, 9], 0"
  answer: >-
    `wrong map` fails. One fraction makes the whole array store doubles, which is the form for any number. So
    the array has another shape, whichever element you read.

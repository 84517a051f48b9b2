title: Elements kinds and bounds
text: >-
  **An array's shape says what it holds:** small integers, doubles or anything, with or without holes. This
  load bets on small integers, and on an index inside the array. The last call loses the second bet.
program: |
  function pick(array, i) {
    return array[i];
  }

  pick([1, 2, 3], 0);
  %OptimizeFunctionOnNextCall(pick);
  console.log(pick([4, 5, 6], 1));
  console.log(pick([7, 8, 9], 3));
question: >-
  Which guard fires for `pick([7, 8.5, 9], 0)`, which reads a plain 7?
experiment:
  label: put 8.5 in the array
  replace: "[7, 8, 9], 3"
  with: "[7, 8.5, 9], 0"
  answer: >-
    `wrong map`. One fraction makes the whole array store doubles, so it has another shape, whichever element
    you read.

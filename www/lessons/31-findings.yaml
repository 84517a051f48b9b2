chapter: What is slow, and why
title: What a deopt really costs
text: >-
  The Findings tab adds up what the run cost, and the margin of the source shows each line's share. A
  **finding** is a cost that the program could avoid. It names the line, the cause and one thing to try.


  Here one call in 300 passes its limit as a string. The deopt itself happens once and is cheap. But the code
  that replaces it must be ready for strings, so it calls the runtime for every comparison from then on.
program: |
  const ages = Array.from({ length: 600 }, (_, i) => i % 90);
  function countFrom(limit) {
    let count = 0;
    for (const age of ages) if (age >= limit) count++;
    return count;
  }

  let last;
  for (let round = 0; round < 300; round++) {
    last = countFrom(round === 40 ? "18" : 18);
  }
  console.log(last);
view: { tab: findings }
findings: [deopt]
question: >-
  How much of its cost does the run save if that one call passes a number?
choices: [About 1 part in 300, More than half]
correct: 2
experiment:
  label: pass a number
  replace: '"18"'
  with: 'Number("18")'
  answer: >-
    It saves more than half. A single odd value had made all the later calls slower. The price of a deopt is
    mostly the more general code that follows it.

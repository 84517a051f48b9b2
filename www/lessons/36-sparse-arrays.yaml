title: Arrays with huge gaps
text: >-
  An array's elements normally lie in a row, so reading one takes a single step. A store far past the end would
  make that row huge and nearly empty. So the engine moves all the elements into a hash table, and the array is
  **sparse**.


  Line 2 does that. Reading the first 600 elements is now slow too.
program: |
  const visits = Array.from({ length: 600 }, (_, i) => i % 5);
  visits[9000000] = 1;
  function total() {
    let sum = 0;
    for (let id = 0; id < 600; id++) sum += visits[id];
    return sum;
  }

  let last;
  for (let round = 0; round < 300; round++) last = total();
  console.log(last, %HasDictionaryElements(visits));
view: { tab: findings }
findings: [dictionary-elements]
question: >-
  Does a small gap, from 600 to 700, make the array sparse too?
choices: ["Yes, any gap does", No]
correct: 2
experiment:
  label: leave a small gap
  replace: "9000000"
  with: "700"
  answer: >-
    No. A small gap is filled with holes, which cost little more than one test at each read. For a few large
    ids, use a `Map`.

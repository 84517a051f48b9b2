title: Changing an array's kind
text: >-
  An array's elements kind only ever gets wider: from small integers to doubles, and from there to anything.
  Each such change converts all of the array's elements.


  Every row here starts as a copy of 40 doubles. Then one string is stored in it, and all 40 must be converted,
  for each of the 10,000 rows.
program: |
  const blank = Array.from({ length: 40 }, () => 0.5);
  function makeRow(label) {
    const row = blank.slice();
    row[0] = label;
    return row;
  }

  let last;
  for (let n = 0; n < 10000; n++) last = makeRow("total");
  console.log(last[0], last[1]);
view: { tab: findings }
findings: [elements-kind]
question: >-
  What if the blank row already holds a string?
choices: ["It costs more, since that kind is the slowest", It costs less]
correct: 2
experiment:
  label: start with the widest kind
  replace: "() => 0.5)"
  with: '(_, i) => (i === 0 ? "" : 0.5))'
  answer: >-
    It costs less. Each copy can hold anything from the start, so nothing is converted. A wide kind is often
    cheaper than changing kinds.

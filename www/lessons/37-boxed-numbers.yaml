title: Numbers in boxes
text: >-
  An array that holds only numbers stores them directly. An array that holds anything else stores tagged values,
  and a number with a fraction does not fit in one of those. It is **boxed**: put in a little object of its own.


  One `null` marks a missing reading here. Because of it, every store on line 5 allocates a box.
program: |
  const readings = Array.from({ length: 600 }, () => 0.5);
  readings[0] = null;
  function measure(step) {
    for (let i = 1; i < readings.length; i++) {
      readings[i] = i * step;
    }
  }

  for (let round = 0; round < 300; round++) measure(0.37);
  console.log(readings[100], %HasDoubleElements(readings));
view: { tab: findings }
findings: [boxed-numbers]
question: >-
  Which mark for a missing reading needs no boxes?
choices: ["`undefined`", "`NaN`", "`false`"]
correct: 2
experiment:
  label: use NaN
  replace: null
  with: NaN
  answer: >-
    `NaN` needs none, because it is a number. The array goes on storing doubles, and the loop allocates nothing.
    A `Float64Array` would guarantee that.

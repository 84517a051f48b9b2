title: Making objects in a hot loop
text: >-
  Making an object, or **allocation**, takes a few instructions. Later the garbage collector has to clear it
  away. Escape analysis can save both, but only if no other code can reach the object.


  Line 4 keeps the latest point for debugging. So every point escapes, and each turn of the loop allocates one.
program: |
  let latest;
  function point(x, y) {
    const made = { x, y };
    latest = made;
    return made;
  }
  function walk() {
    let sum = 0;
    for (let i = 0; i < 600; i++) sum += point(i, 1).x;
    return sum;
  }

  let last;
  for (let round = 0; round < 300; round++) last = walk();
  console.log(last);
view: { tab: findings }
findings: [allocation]
question: >-
  Without line 4, `point` still returns its object. Does the optimized loop allocate it?
choices: ["Yes, returning is escaping", No]
correct: 2
experiment:
  label: remove line 4
  replace: "  latest = made;\n"
  with: ""
  answer: >-
    No. `point` is inlined into `walk`, and the object never leaves that. Small helper objects are often free,
    so look for a finding before you avoid them.

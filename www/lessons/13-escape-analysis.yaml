title: Escape analysis
text: >-
  **An object that never leaves a function need not exist.** The x86 keeps the fields of `point` in machine
  words. The interpreter needs the real thing, so the table describes it and the deopt allocates it.
program: |
  function distance(x, y) {
    const point = { x, y };
    const xSquared = point.x * point.x;
    return Math.sqrt(xSquared + point.y * point.y);
  }

  distance(3, 4);
  %OptimizeFunctionOnNextCall(distance);
  console.log(distance(6, 8));
  console.log(distance(300000, 400000));
question: >-
  What does the table say about `point` without this optimization?
experiment:
  label: turn escape analysis off
  options: { disable: [escape-analysis] }
  answer: >-
    Only where a tagged pointer to it lives. The object is now allocated on every call, deopt or not.

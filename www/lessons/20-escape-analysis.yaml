title: Objects that are never made
text: >-
  No code outside `distance` can ever see `point`: the object does not escape. The compiler finds that out by
  **escape analysis**. It keeps `x` and `y` like plain variables, and never makes the object.


  After a deopt the interpreter needs the real thing. So the deopt table describes the object, and the deopt
  makes it at the last moment.
program: |
  function distance(x, y) {
    const point = { x, y };
    const xSquared = point.x * point.x;
    return Math.sqrt(xSquared + point.y * point.y);
  }

  %PrepareFunctionForOptimization(distance);
  distance(3, 4);
  distance(5, 12);
  %OptimizeFunctionOnNextCall(distance);
  console.log(distance(6, 8));
  console.log(distance(300000, 400000));
question: >-
  What does the table hold for `point` without this optimization?
choices: [The same description, Only the object's address, Nothing]
correct: 2
experiment:
  label: turn escape analysis off
  options: { disable: [escape-analysis] }
  answer: >-
    It holds only a tagged pointer, which is the object's address. The object is now allocated in every call,
    whether there is a deopt or not.

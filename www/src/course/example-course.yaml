# A course for Bailout. Change it, and drop it on the page to see the result.
title: My course
lessons:
  - title: A guard fails
    text: |
      `half` has only seen **even** numbers. Its machine code bets that:

      - the argument is a small integer, and
      - the result is a whole number.
    program: |
      function half(n) {
        return n / 2;
      }

      %PrepareFunctionForOptimization(half);
      half(2);
      %OptimizeFunctionOnNextCall(half);
      console.log(half(8));
    question: What does `half(7)` print?
    choices: [3, 3.5, 4]
    correct: 2
    experiment:
      label: pass 7
      replace: half(8)
      with: half(7)
      answer: It prints 3.5, after a deopt with the reason `lost precision`.

  - title: Keep it optimized
    text: The last object has its properties in another order.
    program: |
      function sum(point) {
        return point.x + point.y;
      }

      %PrepareFunctionForOptimization(sum);
      sum({ x: 1, y: 2 });
      %OptimizeFunctionOnNextCall(sum);
      console.log(sum({ y: 4, x: 3 }));
    exercise:
      task: Make `sum` stay optimized, with the same output.
      optimized: [sum]
      deopt: none
      keep: ["console.log(sum("]
      hint: Compare the two objects.
      solution:
        replace: "{ y: 4, x: 3 }"
        with: "{ x: 3, y: 4 }"
        answer: Both objects now have one shape.

chapter: Objects and arrays
title: Objects have shapes
text: >-
  Searching an object for a property's name would be slow. So each object points to a **shape**, which lists its
  properties and where they lie. Objects that were built in the same way share one. V8 calls a shape a map, and
  others call it a hidden class.


  `area` bets on the shape that it has seen. One guard tests for it, and then each property is read from a fixed
  place. The last object has its properties in another order, so it has another shape, and the guard `wrong map`
  fails. The Shapes tab shows both, and how an object lies in memory.
program: |
  function area(box) {
    return box.width * box.height;
  }

  %PrepareFunctionForOptimization(area);
  area({ width: 2, height: 3 });
  %OptimizeFunctionOnNextCall(area);
  console.log(area({ width: 4, height: 5 }));
  console.log(area({ height: 7, width: 6 }));
question: >-
  Does the deopt go away if the last object lists `width` first?
choices: [Yes, "No, because its numbers are different"]
correct: 1
experiment:
  label: swap the properties
  replace: "{ height: 7, width: 6 }"
  with: "{ width: 6, height: 7 }"
  answer: >-
    Yes. A shape holds the names and their order, and not the values. All three objects now have one shape, so
    the guard holds.

title: Hidden classes
text: >-
  **Objects built the same way share a shape,** which V8 calls a map. Optimized code checks the shape once and
  then loads fields from fixed offsets. The same properties in another order are another shape.
program: |
  function area(box) {
    return box.width * box.height;
  }

  area({ width: 2, height: 3 });
  %OptimizeFunctionOnNextCall(area);
  console.log(area({ width: 4, height: 5 }));
  console.log(area({ height: 7, width: 6 }));
question: >-
  Does the deopt go away if the last object lists `width` first?
experiment:
  label: swap the properties
  replace: "{ height: 7, width: 6 }"
  with: "{ width: 6, height: 7 }"
  answer: >-
    Yes. All three objects now have one shape, and the `wrong map` guard holds.

title: Polymorphism
text: >-
  **One property load can remember up to four shapes.** Its inline cache here has seen two, so it is
  polymorphic, and the x86 tests for each. A third shape fails the guard.
program: |
  function nameOf(thing) {
    return thing.name;
  }

  nameOf({ name: "ant", legs: 6 });
  nameOf({ name: "bat", wings: 2 });
  // More training goes here.
  %OptimizeFunctionOnNextCall(nameOf);
  console.log(nameOf({ name: "cod", fins: 8 }));
view: { tab: bytecode }
question: >-
  If the load had seen five shapes, would a sixth cause a deopt?
experiment:
  label: train on five shapes
  replace: "// More training goes here."
  with: "nameOf({ name: \"elk\", horns: 2 });\nnameOf({ name: \"fox\", tails: 1 });\nnameOf({ name: \"hen\", eggs: 3 });"
  answer: >-
    No. Past four the cache is megamorphic: the code stops betting on shapes and looks the property up. That
    is slower on every call, but it cannot fail.

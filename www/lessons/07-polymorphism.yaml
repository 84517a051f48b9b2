title: Several shapes in one place
text: >-
  Each place that reads a property remembers the shapes that it has met, in its **inline cache**. With one shape
  it is called monomorphic. With two to four it is **polymorphic**, and the machine code tests for each in turn.
  The same word is used for an operator that meets several kinds of value.


  `thing.name` had met two shapes when it was compiled, the ant's and the bat's. Both are shown as expected. The
  cod brings a third, so the guard fails.
program: |
  function nameOf(thing) {
    return thing.name;
  }

  %PrepareFunctionForOptimization(nameOf);
  nameOf({ name: "ant", legs: 6 });
  nameOf({ name: "bat", wings: 2 });
  // More animals go here.
  %OptimizeFunctionOnNextCall(nameOf);
  console.log(nameOf({ name: "cod", fins: 8 }));
findings: [polymorphic]
question: >-
  If `thing.name` had met five shapes, would a sixth cause a deopt?
choices: ["Yes, any new shape does", No]
correct: 2
experiment:
  label: show it five shapes
  replace: "// More animals go here."
  with: |-
    nameOf({ name: "elk", horns: 2 });
    nameOf({ name: "fox", tails: 1 });
    nameOf({ name: "hen", eggs: 3 });
  view: { tab: bytecode }
  answer: >-
    No. Past four shapes the cache gives up and is **megamorphic**. The code makes no bet, and looks the
    property up each time. That cannot fail, but it is slower on every call: code without deopts is not always
    fast.

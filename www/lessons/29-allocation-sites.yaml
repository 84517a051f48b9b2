title: Places that make arrays
text: >-
  Changing an array's elements kind can mean copying all its elements. To avoid that, each place that makes
  arrays learns what becomes of them. Such a place is an **allocation site**.


  `pair` was compiled to make arrays of small integers. Then line 11 stores a fraction in one of its earlier
  arrays. That invalidates the code, although `pair` itself has never seen a fraction.
program: |
  function pair(n) {
    return [n, n + 1];
  }

  %PrepareFunctionForOptimization(pair);
  const early = pair(1);
  pair(1);
  %OptimizeFunctionOnNextCall(pair);
  console.log("doubles before:", %HasDoubleElements(pair(1)));

  early[0] = 0.5;
  console.log("doubles after:", %HasDoubleElements(pair(1)));
view: { tab: table }
question: >-
  New arrays from `pair` now store doubles. Does that also happen if line 11 stores 5?
choices: ["Yes, any store does it", No]
correct: 2
experiment:
  label: store a small integer
  replace: "0.5"
  with: "5"
  answer: >-
    No. A 5 fits the array as it is, so the site has nothing to learn, and `pair` keeps its code.

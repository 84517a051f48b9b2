title: "Exercise: keep it optimized"
text: >-
  The last amount was typed into a form, so it is a string. `twice` still gives the right result, because `*`
  turns a string into a number. But it pays with a deopt.
program: |
  function twice(amount) {
    return amount * 2;
  }

  %PrepareFunctionForOptimization(twice);
  twice(10);
  %OptimizeFunctionOnNextCall(twice);
  console.log(twice(15));

  const typedIn = "21";
  console.log(twice(typedIn));
exercise:
  task: >-
    Make `twice` stay optimized, with the same output. `typedIn` must stay a string.
  optimized: [twice]
  deopt: none
  keep: ['const typedIn = "21";', "twice(15)"]
  hint: >-
    The guard is inside `twice`. Convert the value before it gets there.
  solution:
    replace: "twice(typedIn)"
    with: "twice(Number(typedIn))"
    answer: >-
      Convert a value where it enters your program. The hot code behind that then sees only one kind of value.

title: Inlining, and the first callback
text: >-
  **While a call has had one target, that target's body is copied in.** So the first callback given to `apply`
  costs no call at all, and a deopt inside it must rebuild two frames from one.
program: |
  function apply(callback, value) {
    const result = callback(value);
    return result - value;
  }
  const square = (n) => n * n;

  apply(square, 3);
  %OptimizeFunctionOnNextCall(apply);
  console.log(apply(square, 4));
  console.log(apply(square, 100000));
question: >-
  What happens when a second callback arrives?
experiment:
  label: pass another callback
  replace: "apply(square, 100000)"
  with: "apply((n) => n + n, 4)"
  answer: >-
    `wrong call target`. From now on `apply` makes a real call. That is why the first callback in a benchmark
    is often the fastest.

title: Built-ins are inlined too
text: >-
  The compiler knows the language's own functions, the **built-ins**. For `map` it copies a loop into `squares`,
  and inlines the callback into that loop. So `map` need not be slower than a loop that you write yourself.


  When `n * n` overflows, the deopt must rebuild three frames: those of `squares`, of `map` halfway through the
  array, and of `square`.
program: |
  const square = (n) => n * n;
  function squares(numbers) {
    return numbers.map(square);
  }

  %PrepareFunctionForOptimization(squares);
  %PrepareFunctionForOptimization(square);
  squares([1, 2, 3]);
  %OptimizeFunctionOnNextCall(squares);
  console.log(squares([4, 100000, 6]));
question: >-
  What fails first if the array holds 0.5 instead of 100000?
choices: ["A guard in `square`", "A guard on the array, before `square` runs"]
correct: 2
experiment:
  label: put 0.5 in the array
  replace: "100000"
  with: "0.5"
  answer: >-
    The guard `wrong map` fails on the array. The copy of `map` was made for the elements kind that this call
    had met, and an array with a fraction has another.

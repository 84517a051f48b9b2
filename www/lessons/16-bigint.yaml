title: BigInts are a bet too
text: >-
  A BigInt, such as `5n`, is a whole number of any size. Most are small, so the engine makes the same kind of
  bet as for numbers. `add` has seen only BigInts that fit in 64 bits, and its machine code adds them directly.


  The last sum is 2⁶³, which is one too many for 64 bits with a sign. A guard fails, and the interpreter gives
  the exact result.
program: |
  function add(a, b) {
    return a + b;
  }

  %PrepareFunctionForOptimization(add);
  add(1n, 2n);
  %OptimizeFunctionOnNextCall(add);
  console.log(add(3n, 4n));
  console.log(add(2n ** 62n, 2n ** 62n));
question: >-
  If `add` first sees a huge BigInt, does the last call still deoptimize?
choices: [Yes, No]
correct: 2
experiment:
  label: start with a huge one
  replace: "add(1n, 2n)"
  with: "add(2n ** 70n, 2n)"
  answer: >-
    No. The code now bets only that both values are BigInts. It is ready for any size, and calls the runtime,
    the engine's general routines, for the large ones.

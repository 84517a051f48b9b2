title: Async functions
text: >-
  An async function stops at each `await`, as a generator does at `yield`. The code after an `await` has
  feedback and guards like any other.


  The promises have brought small integers so far. The last one brings 0.5, so a guard fails after the `await`.
  `fee` was saved while the function waited, and the rebuilt frame has it again.
program: |
  async function withFee(promise, fee) {
    const price = await promise;
    return price + fee;
  }

  async function main() {
    %PrepareFunctionForOptimization(withFee);
    await withFee(Promise.resolve(10), 2);
    %OptimizeFunctionOnNextCall(withFee);
    console.log(await withFee(Promise.resolve(20), 2));
    console.log(await withFee(Promise.resolve(0.5), 2));
  }
  main();
question: >-
  The code has only ever awaited promises. Does it deoptimize if it awaits a plain 30?
choices: ["Yes, with `wrong map`", No]
correct: 2
experiment:
  label: await a plain number
  replace: "Promise.resolve(0.5)"
  with: "30"
  answer: >-
    No. `await` hands its value to the runtime, which takes anything, so there is no bet on it. The guards are
    on what the function does with the result.

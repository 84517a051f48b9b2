title: Generators
text: >-
  A generator stops at each `yield`, saves its variables, and carries on at the next call of `next`. It is
  optimized like any other function, and each `next` enters the machine code anew.


  `powers` starts in the interpreter, and goes on in machine code. When `value` overflows, the deopt rebuilds a
  frame for a call that began long before the code was compiled.
program: |
  function* powers(base) {
    for (let value = 1; ; value *= base) {
      yield value;
    }
  }

  %PrepareFunctionForOptimization(powers);
  const sequence = powers(1000);
  sequence.next();
  sequence.next();
  %OptimizeFunctionOnNextCall(powers);
  for (let i = 0; i < 3; i++) console.log(sequence.next().value);
question: >-
  With a base of 10 nothing overflows. Does stopping at a `yield` cause a deopt?
choices: ["Yes, each time", No]
correct: 2
experiment:
  label: use base 10
  replace: "powers(1000)"
  with: "powers(10)"
  answer: >-
    No. For the machine code a `yield` is an ordinary return, and `next` an ordinary call. `powers` is still
    optimized at the end.

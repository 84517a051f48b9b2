title: A guard fails
text: >-
  `increment` has seen only small integers, so its machine code adds with a single instruction. That would be
  wrong for any other value, so a quick test comes first. Such a test is a **guard**. The source marks each one,
  and this one is named `not a Smi`, after V8's word for a small integer.


  The two lines with `%` are natives: commands to the engine that spare us a long loop. The first starts
  gathering feedback, and the second compiles the function at its next call.
program: |
  function increment(n) {
    return n + 1;
  }

  %PrepareFunctionForOptimization(increment);
  increment(1);
  %OptimizeFunctionOnNextCall(increment);
  console.log(increment(2));
  console.log(increment(3));
question: >-
  The machine code cannot join strings. What does `increment("3")` print?
choices: ["`4`", "`31`", It throws an error]
correct: 2
experiment:
  label: pass a string
  replace: "increment(3)"
  with: 'increment("3")'
  answer: >-
    It prints `31`, as JavaScript demands. The guard fails, the machine code is thrown away, and the interpreter
    finishes the call. That is a **deoptimization**, or deopt.

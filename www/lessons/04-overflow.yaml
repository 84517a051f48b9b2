title: How a deopt carries on
text: >-
  A processor's integers have 32 bits, and `product` outgrows them when `i` is 13. That is an overflow, and a
  guard catches it in the middle of the loop.


  The interpreter must carry on from that very turn, so it needs a **frame**: its own record of the call's
  variables. But the machine code keeps them in the processor's registers and on the stack. For each guard the
  compiler has therefore written a **deopt table**, which says where each variable is. Each arrow in the picture
  is one row of it. Press Play to see the frame rebuilt.
program: |
  function factorial(n) {
    let product = 1;
    for (let i = 2; i <= n; i++) {
      product *= i;
    }
    return product;
  }

  %PrepareFunctionForOptimization(factorial);
  factorial(5);
  %OptimizeFunctionOnNextCall(factorial);
  console.log(factorial(13));
question: >-
  What happens if the compiler forgets the overflow guard?
choices: [The program crashes, It prints a wrong number, "It prints `Infinity`"]
correct: 2
experiment:
  label: remove the guard
  options: { bugs: [no-overflow-check] }
  answer: >-
    It prints 1932053504, which is the low 32 bits of 6227020800, and nothing crashes. Bailout's checker
    notices, because it runs every program again in the interpreter alone and compares the two.

title: The same bits, two numbers
text: >-
  The interpreter's values are **tagged**: each says what kind it is. A register in optimized code holds only
  bits. `x >>> 0` reads its 32 bits as a number without a sign, a **uint32**, so here `u` is 4294967295.


  When `n * n` overflows, the register of `u` holds `0xffffffff`. Nothing in those bits says how to read them,
  so the deopt table records a type for each value.
program: |
  function mix(x, n) {
    const u = x >>> 0;
    const square = n * n;
    return u + square;
  }

  %PrepareFunctionForOptimization(mix);
  mix(-1, 2);
  %OptimizeFunctionOnNextCall(mix);
  console.log(mix(-1, 4));
  console.log(mix(-1, 100000));
question: >-
  If the table had no types, and all bits were read as an int32, a 32-bit integer with a sign, what would `u`
  become?
choices: ["4294967295", "2147483647", "-1"]
correct: 3
experiment:
  label: forget the types
  options: { bugs: [untyped-frames] }
  answer: >-
    It becomes -1, which has the same 32 bits. Nothing crashes, and the program prints a wrong sum. The checker
    marks the value, because the interpreter alone has 4294967295 there.

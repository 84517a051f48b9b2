title: The same bits, two numbers
welcome: true
text: >-
  **A register does not know its own sign.** When `n * n` overflows, `u` is just `0xffffffff`.
  The deopt table must remember that it is unsigned.
program: |
  function mix(x, n) {
    const u = x >>> 0;
    const square = n * n;
    return u + square;
  }

  mix(-1, 2);
  %OptimizeFunctionOnNextCall(mix);
  console.log(mix(-1, 4));
  console.log(mix(-1, 100000));
question: If the table forgot its types and read every raw word as int32, what would `u` become?
experiment:
  label: forget the types
  options: { bugs: [untyped-frames] }
  answer: >-
    It becomes -1: the same 32 bits, read as signed. Nothing crashes; the program just prints a wrong sum.
    The checker notices because the interpreter alone has 4294967295 there.

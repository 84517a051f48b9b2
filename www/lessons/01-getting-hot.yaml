title: Getting hot
text: >-
  **Every function starts in the interpreter,** which counts its calls and notes what kinds of value it sees.
  Once `double` is hot it is compiled to x86. The timeline at the bottom shows the switch.
program: |
  function double(n) {
    return n + n;
  }

  let last = 0;
  for (let i = 0; i < 450; i++) {
    last = double(i);
  }
  console.log(last);
view: { tab: x86 }
question: >-
  Is `double` still compiled if the loop runs only five times?
experiment:
  label: five calls
  replace: "450"
  with: "5"
  view: { tab: table }
  answer: >-
    No. Compiling costs far more than interpreting a few calls, so cold code is never compiled.

title: Feedback, and getting hot
text: >-
  The interpreter does not read your source. It runs bytecode, a list of simple steps, which the Bytecode tab
  shows. Beside each step it notes what it has met. Those notes are called **feedback**: here `Add` has seen
  only small integers, which are whole numbers up to about a billion.


  The interpreter also counts calls. After 300 of them `double` is **hot**, and a part of the engine, the
  compiler, turns its bytecode and feedback into machine code. The timeline shows that switch. The machine code
  is for x86 processors, and is in the x86 tab.
program: |
  function double(n) {
    return n + n;
  }

  let last = 0;
  for (let i = 0; i < 450; i++) {
    last = double(i);
  }
  console.log(last);
view: { tab: bytecode }
question: >-
  Is `double` still compiled if the loop runs only five times?
choices: ["Yes, when the program ends", "No, never"]
correct: 2
experiment:
  label: make five calls
  replace: "450"
  with: "5"
  view: { tab: table }
  answer: >-
    No. Compiling a function costs as much as interpreting thousands of calls, so cold code stays in the
    interpreter. Most of the code in a real program is cold.
v8: >-
  A function must run some thousands of times to get hot, so V8 does not compile `double` here. Bailout starts
  sooner, to keep examples short.

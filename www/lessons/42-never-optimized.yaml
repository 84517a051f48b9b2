title: Code that never gets hot
text: >-
  Feedback and machine code belong to one function. `new Function` makes a new one from text, which starts cold.
  This program builds its formula anew for each rate, and no copy runs long enough to be compiled.


  So the loop runs 120,000 times in all, and always in the interpreter. Turning the text into bytecode 300 times
  is a large cost too.
program: |
  const body = "let sum = 0; for (let i = 0; i < 400; i++) sum += i * rate; return sum;";
  const general = new Function("rate", body);
  function evaluate(rate) {
    return new Function(`const rate = ${rate}; ${body}`)();
  }

  let last;
  for (let rate = 0; rate < 300; rate++) last = evaluate(rate);
  console.log(last);
view: { tab: findings }
findings: [never-optimized]
question: >-
  `general` was made from text too. Can it be optimized?
choices: [Yes, "No, such code is always interpreted"]
correct: 1
experiment:
  label: use one function for all rates
  replace: "new Function(`const rate = ${rate}; ${body}`)()"
  with: "general(rate)"
  answer: >-
    Yes. It does not matter where a function came from, as long as the same one runs often. Make such a function
    once, and pass it what changes.

title: Code that never lasts
text: >-
  Failed guards come to an end, because feedback only grows. But an assumption can be broken any number of
  times. Each round here gives a prototype a new parent, which invalidates the code that calls its method.


  So `run` gets hot, is compiled and is thrown away, again and again, as the timeline shows. This is a **deopt
  loop**.
program: |
  class Counter {
    step(n) { return (n + 3) % 1000; }
  }
  const counter = new Counter();
  function run(n) {
    for (let i = 0; i < 20000; i++) n = counter.step(n);
    return n;
  }

  let n = 1;
  for (let round = 0; round < 20; round++) {
    Object.setPrototypeOf(Counter.prototype, { round });
    n = run(n);
  }
  console.log(n);
view: { tab: findings }
findings: [deopt-loop]
question: >-
  What if only the first round changes the prototype?
choices: ["`run` is still thrown away in each round", Its code lasts]
correct: 2
experiment:
  label: change it only once
  replace: "  Object.setPrototypeOf("
  with: "  if (round === 0) Object.setPrototypeOf("
  answer: >-
    Its code lasts, and the finding is gone. A change before the code gets hot costs nothing, because nothing
    relies on the prototype yet.

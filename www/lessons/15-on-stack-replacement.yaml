title: OSR and the code after the loop
text: >-
  **A hot loop cannot wait for the next call.** On-stack replacement (OSR) compiles it and jumps in mid-loop.
  The code after the loop has never run, so it has no feedback and is compiled as a deopt.
program: |
  function average(count) {
    let total = 0;
    for (let i = 0; i < count; i++) {
      total += i % 10;
    }
    return total / count;
  }

  console.log(average(100000));
question: >-
  Without OSR, how much of this program runs as x86?
experiment:
  label: turn OSR off
  options: { disable: [osr] }
  answer: >-
    None of it. `average` is called once, so there is no next call in which to enter compiled code.

title: Switching in the middle of a loop
text: >-
  `average` is called only once, but its loop gets hot. The engine compiles it, and moves the running call into
  the machine code. This is **on-stack replacement**, or OSR: a deopt in reverse.


  Line 6 had never run at that time, so it had no feedback. The compiler put a deopt in its place, with the
  reason “Insufficient type feedback”. Such deopts are a normal part of warm-up, and need no fix.
program: |
  function average(count) {
    let total = 0;
    for (let i = 0; i < count; i++) {
      total += i % 10;
    }
    return total / count;
  }

  console.log(average(1000000));
view: { tab: table }
question: >-
  Without OSR, how much of this program runs as machine code?
choices: [Nearly all, About half, None]
correct: 3
experiment:
  label: turn OSR off
  options: { disable: [osr] }
  answer: >-
    None of it does. Machine code could then be entered only at the start of a call, and there is no second
    call.

title: A call with many targets
text: >-
  Feedback belongs to a place in the source, and all callers of a function share it. `repeat` is given three
  different functions, so `step(n)` has no single call target and is not inlined. Each turn of the loop pays for
  a real call, which costs more than the work inside it.
program: |
  const up = (n) => n + 2;
  const down = (n) => n - 1;
  const flip = (n) => n ^ 1;
  function repeat(step, n) {
    for (let i = 0; i < 400; i++) n = step(n);
    return n;
  }

  let n = 0;
  for (let round = 0; round < 200; round++) {
    n = repeat(flip, repeat(down, repeat(up, n)));
  }
  console.log(n);
view: { tab: findings }
findings: [call-not-inlined]
question: >-
  What if each function is called from a loop of its own?
choices: ["It costs more, since there is more code", It costs less]
correct: 2
experiment:
  label: write three loops
  program: |
    const up = (n) => n + 2;
    const down = (n) => n - 1;
    const flip = (n) => n ^ 1;
    function repeat(n) {
      for (let i = 0; i < 400; i++) n = up(n);
      for (let i = 0; i < 400; i++) n = down(n);
      for (let i = 0; i < 400; i++) n = flip(n);
      return n;
    }

    let n = 0;
    for (let round = 0; round < 200; round++) {
      n = repeat(n);
    }
    console.log(n);
  answer: >-
    It costs less. Each call now has one target, and all three are inlined. This is worth doing only in the
    hottest loops, where the callback does very little.

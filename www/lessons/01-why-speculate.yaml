chapter: Why engines bet
title: Why engines bet
text: >-
  In JavaScript, `a + b` may add two numbers, join two strings or call a method. So the engine starts with an
  interpreter, which finds out what to do at every step. That always works, but it is slow.


  Most code meets the same kinds of value every time. After a while the engine **bets** on that, and writes
  machine code for just those values, which the processor runs directly. The chart in the Findings tab shows the
  effect: the cost of each step, in processor instructions, drops.
program: |
  function checksum(count) {
    let sum = 0;
    for (let i = 0; i < count; i++) {
      sum = (sum + i * 7) & 0xffff;
    }
    return sum;
  }

  let last;
  for (let round = 0; round < 400; round++) last = checksum(1000);
  console.log(last);
view: { tab: findings }
question: >-
  What changes if the engine makes no bets, and only interprets?
choices: [The result, The cost rises a little, The cost rises several times over]
correct: 3
experiment:
  label: use only the interpreter
  options: { tier: interpreter }
  answer: >-
    The result is the same, but the cost of a step never drops, and the run costs several times as much. Bets
    are only ever about speed. This course shows how an engine wins them, and what happens when it loses one.

title: Reading past the end
text: >-
  This loop has `<=` where it should have `<`, so it reads one character too many. JavaScript allows that:
  `charCodeAt` gives `NaN`, and the count is still right.


  But the inlined `charCodeAt` had bet that the index is inside the string. Once a read has been out of bounds,
  the compiler no longer makes that bet, and uses slower, more general code.
program: |
  const text = Array(100).fill("a,b,c").join(";");
  function commas() {
    let count = 0;
    for (let i = 0; i <= text.length; i++) {
      if (text.charCodeAt(i) === 44) count++;
    }
    return count;
  }

  let last;
  for (let round = 0; round < 300; round++) last = commas();
  console.log(last);
view: { tab: findings }
findings: [out-of-bounds]
question: >-
  One read in 600 is past the end. Which reads get cheaper with `<`?
choices: [Only that one, All of them]
correct: 2
experiment:
  label: stop at the end
  replace: "<= text"
  with: "< text"
  answer: >-
    All of them do. The same machine code serves every turn of the loop, so the rarest case decides how general
    it must be.

// One call passes a number as text. The comparison deoptimizes, and from then on is ready for anything.
const TURNS = 400;
const scores = Array.from({ length: 900 }, (_, i) => (i * 17) % 100);
function passed(mark) {
  let count = 0;
  for (let i = 0; i < scores.length; i++) if (scores[i] >= mark) count++; // cause: deopt
  return count;
}
const typedIn = "50"; // cause: deopt // fix: const typedIn = Number("50");
let last;
for (let t = 0; t < TURNS; t++) last = passed(t === TURNS / 10 ? typedIn : 50); // cause: deopt
console.log(last);

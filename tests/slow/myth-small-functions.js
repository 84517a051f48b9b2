// A myth: writing small helpers out by hand gains nothing, since the optimizer inlines them.
const TURNS = 500;
const square = (n) => n * n;
const distance = (a, b) => square(a - b);
const guesses = Int16Array.from({ length: 800 }, (_, i) => i % 61);
function loss(answer) {
  let sum = 0;
  for (let i = 0; i < guesses.length; i++) {
    const guess = guesses[i];
    sum += distance(guess, answer); // fix: const error = guess - answer; sum += error * error;
  }
  return sum;
}
let last;
for (let t = 0; t < TURNS; t++) last = loss(30);
console.log(last);

// A myth: between numbers, === is no faster than ==.
const TURNS = 500;
const rolls = Array.from({ length: 800 }, (_, i) => 1 + ((i * i) % 6));
function doubles(dice) {
  let count = 0;
  for (let i = 1; i < dice.length; i++) if (dice[i] == dice[i - 1] || dice[i] == 5) count++; // fix: for (let i = 1; i < dice.length; i++) if (dice[i] === dice[i - 1] || dice[i] === 5) count++;
  return count;
}
let last;
for (let t = 0; t < TURNS; t++) last = doubles(rolls);
console.log(last);

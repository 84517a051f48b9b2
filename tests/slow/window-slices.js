// A moving sum copies each window before it reads it.
const TURNS = 450;
const visitors = Array.from({ length: 500 }, (_, day) => (day * 29) % 97);
function busiestWeekend(days) {
  let best = 0;
  for (let i = 0; i + 3 <= days.length; i++) {
    const three = days.slice(i, i + 3); // cause: allocation // fix: ;
    best = Math.max(best, three[0] + three[1] + three[2]); // fix: best = Math.max(best, days[i] + days[i + 1] + days[i + 2]);
  }
  return best;
}
let last;
for (let t = 0; t < TURNS; t++) last = busiestWeekend(visitors);
console.log(last);

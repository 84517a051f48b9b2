// A with statement hides which variable each name means until the line runs.
const TURNS = 250;
var rates = { base: 40, perMile: 3 };
function fares(trips) {
  var sum = 0;
  with (rates) { // cause: never-optimized // fix: { const { base, perMile } = rates;
    for (var miles = 0; miles < trips; miles++) sum += base + perMile * miles; // cause: never-optimized
  }
  return sum;
}
var last;
for (var t = 0; t < TURNS; t++) last = fares(800);
console.log(last);

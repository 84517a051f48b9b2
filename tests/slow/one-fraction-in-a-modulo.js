// One fractional size turns an integer remainder into a floating-point one for good.
const TURNS = 400;
function onTheGrid(length, step) {
  let count = 0;
  for (let x = 1; x <= length; x++) {
    if (x % step === 0) count++; // cause: deopt
  }
  return count;
}
const HALF_STEP = 0.5; // cause: deopt // fix: const HALF_STEP = 1;
let marks = 0;
for (let t = 0; t < TURNS; t++) marks += onTheGrid(800, t === TURNS / 10 ? HALF_STEP : 8); // cause: deopt
console.log(marks);

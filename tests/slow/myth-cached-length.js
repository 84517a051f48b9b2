// A myth: keeping an array's length in a variable gains nothing.
const TURNS = 500;
const heights = Array.from({ length: 800 }, (_, i) => (i * 41) % 199);
function climb(path) {
  let metres = 0;
  for (let i = 1; i < path.length; i++) { // fix: for (let i = 1, length = path.length; i < length; i++) {
    metres += Math.max(0, path[i] - path[i - 1]);
  }
  return metres;
}
let last;
for (let t = 0; t < TURNS; t++) last = climb(heights);
console.log(last);

// Each row's first cell looks at index -1, which is not an index at all but a property named "-1".
const TURNS = 300;
const grid = Array.from({ length: 100 }, (_, y) => Array.from({ length: 8 }, (_, x) => (x * y) % 5));
function rises(row) {
  let count = 0;
  for (let x = 0; x < row.length; x++) { // fix: for (let x = 1; x < row.length; x++) {
    if (row[x] > row[x - 1]) count++; // cause: out-of-bounds
  }
  return count;
}
let last;
for (let t = 0; t < TURNS; t++) {
  last = 0;
  for (const row of grid) last += rises(row);
}
console.log(last);

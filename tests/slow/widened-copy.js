// Each row starts as small integers, becomes doubles and then takes a string, so it is converted twice.
const TURNS = 300;
const blank = Array.from({ length: 40 }, (_, i) => i); // cause: elements-kind // fix: const blank = Array.from({ length: 40 }, (_, i) => (i === 1 ? "" : i));
function makeRow(n) {
  const row = blank.slice();
  row[0] = n + 0.5; // cause: elements-kind
  row[1] = "total"; // cause: elements-kind
  return row;
}
function sheet() {
  const rows = [];
  for (let n = 0; n < 30; n++) rows.push(makeRow(n));
  return rows;
}
let last;
for (let t = 0; t < TURNS; t++) last = sheet();
console.log(last[3].slice(0, 4).join());

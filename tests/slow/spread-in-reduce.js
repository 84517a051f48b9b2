// The reducer makes a new summary for every reading.
const TURNS = 300;
const readings = Array.from({ length: 700 }, (_, i) => (i * 53) % 211);
function summarize(list) {
  return list.reduce(
    (summary, n) => ({ ...summary, count: summary.count + 1, sum: summary.sum + n }), // cause: allocation // fix: (summary, n) => { summary.count++; summary.sum += n; return summary; },
    { unit: "mm", count: 0, sum: 0 },
  );
}
let last;
for (let t = 0; t < TURNS; t++) last = summarize(readings);
console.log(last.count, last.sum, last.unit);

// The columns are read by a name in a variable, so one read looks for three names.
const TURNS = 200;
const columns = ["food", "rent", "travel"];
const months = Array.from({ length: 600 }, (_, i) => ({ food: 200 + (i % 50), rent: 900, travel: i % 120 }));
function spent(month) {
  let sum = 0;
  for (let c = 0; c < columns.length; c++) sum += month[columns[c]]; // cause: megamorphic // fix: sum = month.food + month.rent + month.travel;
  return sum;
}
function dearest() {
  let most = 0;
  for (const month of months) most = Math.max(most, spent(month));
  return most;
}
let last;
for (let t = 0; t < TURNS; t++) last = dearest();
console.log(last);

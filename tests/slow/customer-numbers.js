// An array is indexed by customer numbers that start at a million, so its elements are a hash table.
const TURNS = 400;
const FIRST = 1000000; // cause: dictionary-elements // fix: const FIRST = 0;
const points = [];
for (let n = 0; n < 300; n++) points[FIRST + n] = 0; // cause: dictionary-elements
const purchases = Array.from({ length: 700 }, (_, i) => ({ customer: FIRST + ((i * 13) % 300), amount: i % 9 }));
function award() {
  for (const { customer, amount } of purchases) points[customer] += amount; // cause: dictionary-elements
}
for (let t = 0; t < TURNS; t++) award();
console.log(points[FIRST + 13]);

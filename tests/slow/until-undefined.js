// The loop ends by reading past the end of an array of doubles, so every element must be ready to be undefined.
const TURNS = 500;
const prices = Array.from({ length: 700 }, (_, i) => 1.25 + (i % 30));
function total(list) {
  let sum = 0;
  for (let i = 0, price; (price = list[i]) !== undefined; i++) sum += price; // cause: out-of-bounds // fix: for (let i = 0; i < list.length; i++) sum += list[i];
  return sum;
}
let last;
for (let t = 0; t < TURNS; t++) last = total(prices);
console.log(last);

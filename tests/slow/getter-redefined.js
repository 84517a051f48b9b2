// A getter is defined anew before each batch, which makes its object a dictionary.
const TURNS = 40;
const shop = {};
function setTax(percent) {
  Object.defineProperty(shop, "tax", { get: () => percent, configurable: true }); // cause: dictionary-object // fix: shop.tax = percent;
}
function takings() {
  let sum = 0;
  for (let cents = 0; cents < 10000; cents++) sum = (sum + cents * shop.tax) | 0; // cause: dictionary-object
  return sum;
}
let last;
for (let t = 0; t < TURNS; t++) {
  setTax(5 + (t % 3));
  last = takings();
}
console.log(last);

// The tests of `Number`, on every kind of value and on numbers that the optimizer holds unboxed.
const values = [0, -0, 1, -7, 0.5, -1.5, 2 ** 31, 2 ** 32 - 1, 2 ** 53 - 1, 2 ** 53, -(2 ** 53), 1e308, 5e-324];
values.push(Infinity, -Infinity, NaN, "1", null, undefined, true, {}, new Number(1));

function flags(x) {
  return `${+Number.isFinite(x)}${+Number.isInteger(x)}${+Number.isNaN(x)}${+Number.isSafeInteger(x)}`;
}
const asTheyAre = (x) => flags(x);
const halved = (x) => flags(x / 2);
const signed = (x) => flags(x | 0);
const unsigned = (x) => flags(x >>> 0);
const counted = (x) => (Number.isInteger(x) ? 1 : 0) + (Number.isNaN(x) ? 2 : 0) + (Number.isFinite() ? 4 : 0);

for (const test of [asTheyAre, halved, signed, unsigned, counted]) {
  const inputs = test === asTheyAre || test === counted ? values : values.slice(0, 16);
  for (let round = 0; round < 3; round++) console.log(test.name, inputs.map(test).join(" "));
}

const sign = (x) => Math.sign(x);
const signOfInteger = (x) => Math.sign(x | 0);
for (let round = 0; round < 3; round++) {
  for (const test of [sign, signOfInteger]) console.log(test.name, ...values.slice(0, 14 + 4 * round).map(test));
}

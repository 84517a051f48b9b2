import Decimal from "decimal.js";

Decimal.set({ precision: 60 });
let sum = new Decimal(0);
for (let i = 1; i <= 200; i++) sum = sum.plus(new Decimal(1).div(i * i));
console.log(
  sum.times(6).sqrt().toString(),
  Decimal.acos(-1).toFixed(50),
  new Decimal(2).ln().exp().toSignificantDigits(40).toString(),
);

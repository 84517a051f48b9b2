// BigInts: operators, conversions, and the collections and buffers that hold them.

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(`${error}`);
  }
}

// Each operator gets hot on short operands, and then meets the edges of 32 and 64 bits.
const EDGES = [0n, 1n, -1n, 7n, 0xffffffffn, 1n << 32n, -(1n << 32n), (1n << 63n) - 1n, -(1n << 63n), 1n << 63n, -(3n ** 50n)];
const OPERATORS = [
  (a, b) => a + b,
  (a, b) => a - b,
  (a, b) => a * b,
  (a, b) => (b ? a / b : 0n),
  (a, b) => (b ? a % b : 0n),
  (a, b) => a & b,
  (a, b) => a | b,
  (a, b) => a ^ b,
  (a, b) => a << b % 70n,
  (a, b) => a >> b % 70n,
  (a, b) => a ** (b & 3n),
  (a, b) => -a + ~b,
  (a, b) => a++ + --b + a,
  (a, b) => BigInt((a < b) + 2 * (a <= b) + 4 * (a === b) + 8 * (a > b) + 16 * (a != b) + 32 * !a),
];
for (const operator of OPERATORS) {
  let digest = 0n;
  for (const count of [4, 7, 9, EDGES.length]) {
    %PrepareFunctionForOptimization(operator);
    operator(5n, 3n);
    %OptimizeFunctionOnNextCall(operator);
    for (const a of EDGES.slice(0, count)) {
      for (const b of EDGES.slice(0, count)) digest = (digest * 1000003n + operator(a, b)) % (2n ** 89n - 1n);
    }
  }
  console.log(`${operator}`, digest);
}

console.log(0x1fn, 0o17n, 0b11n, 1_000n, -0n, typeof 1n, { 10n: 1 }, Object(5n), [1n, 2n, 3n, 4n, 5n, 60n, 7n]);
console.log(1n == 1, 1n == "1", 1n == "x", 1n == true, 0n == "", 0n == null, 1n === 1, Object(1n) == 1n);
console.log(1n < 1.5, 2n > 1.5, -2n < -1.5, 1n < NaN, 1n < Infinity, "2" > 1n, 1n < "x", 2n ** 53n + 1n > 2 ** 53);
console.log(BigInt(" -12 "), BigInt("0xFF"), BigInt(""), BigInt(1e21), BigInt(true), Number(2n ** 64n + 2049n), Number(2n ** 1024n));
console.log(`${-255n}`, 1n + "", (-255n).toString(16), (-1234567n).toLocaleString(), parseInt(12n), [4, 5][1n]);
console.log("%d %i %s %f", 1n, 2n, 3n, 4n, (-1n) ** (2n ** 70n + 1n), -5n >> 2n ** 70n, 0n << 2n ** 70n);
for (const bits of [0, 1, 8, 64, 65, 128]) {
  console.log(BigInt.asIntN(bits, 2n ** 64n + 255n), BigInt.asUintN(bits, -1n), BigInt.asIntN(bits, -(2n ** 127n)));
}

const map = new Map([[10n, "short"], [10n ** 30n, "long"], [10, "number"], ["a", "string"]]);
console.log(map.get(5n + 5n), map.get(1000n ** 10n), map.size, new Set([1n, 1n, 1]), [1n, 2n].includes(2n), [1n].indexOf(1n));
switch (2n * 3n) {
  case 6: console.log("number"); break;
  case 6n: console.log("BigInt");
}

const signed = BigInt64Array.of(3n, -1n, 2n ** 63n, 2n ** 64n + 5n);
const unsigned = new BigUint64Array(signed);
for (let index = 0; index < 4; index++) unsigned[index] += 1n;
console.log(signed.toSorted(), unsigned.sort(), signed.map((item) => item * 2n).join(), signed.indexOf(-1n), signed.includes(3));
console.log(signed.with(0, "9").fill(true, 3), signed.toSorted((a, b) => Number(b - a)).at(0), signed[4]);
const view = new DataView(new ArrayBuffer(9));
view.setBigInt64(1, -2n);
console.log(view.getBigUint64(1), view.getBigInt64(1, true), view.getUint8(8), typeof process.hrtime.bigint());

for (const action of [
  () => 1n + 1,
  () => +1n,
  () => 1n >>> 0n,
  () => 1n % 0n,
  () => 1n << 2n ** 40n,
  () => Math.abs(1n),
  () => BigInt(1.5),
  () => BigInt("1n"),
  () => BigInt("-0x1"),
  () => BigInt(),
  () => new BigInt(1),
  () => JSON.stringify({ id: 1n }),
  () => (signed[0] = 1),
  () => new Int8Array(signed),
]) attempt(action);
BigInt.prototype.toJSON = function () {
  return `${this}`;
};
console.log(JSON.stringify({ id: 1n }));

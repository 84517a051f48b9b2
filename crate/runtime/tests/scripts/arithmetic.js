// Every operator at the edges of Smis and int32s, hashed row by row.
const values = [0, -0, 1, -1, 2, 31, 32, -33, 2 ** 30 - 1, -(2 ** 30), 2 ** 30, 2 ** 31, 2 ** 32 - 1, 2 ** 53, 1e21, 0.5, -1.5, NaN, -Infinity, "7", "", null, undefined, true];
const operators = {
  add: (a, b) => a + b, subtract: (a, b) => a - b, multiply: (a, b) => a * b, divide: (a, b) => a / b, modulus: (a, b) => a % b,
  and: (a, b) => a & b, or: (a, b) => a | b, xor: (a, b) => a ^ b, left: (a, b) => a << b, right: (a, b) => a >> b, logical: (a, b) => a >>> b,
  less: (a, b) => a < b, atMost: (a, b) => (a <= b ? 1 : 2), greater: (a, b) => (a > b ? 1 : 2), atLeast: (a, b) => a >= b,
  loose: (a, b) => (a == b ? 1 : 2), strict: (a, b) => a !== b,
  negate: (a) => -a, not: (a) => ~a, increment: (a) => ++a, decrement: (a) => --a, plus: (a) => +a, falsy: (a) => !a,
};
for (const [name, operator] of Object.entries(operators)) {
  let hash = 0;
  for (const a of values) {
    for (const b of values) {
      const result = operator(a, b), text = Object.is(result, -0) ? "-0" : typeof result + result;
      for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) & 0xffffff;
    }
  }
  console.log(name, hash);
}
for (const name of ["abs", "floor", "sqrt", "imul"]) {
  console.log(name, ...values.map((value) => (name === "imul" ? Math.imul(value, 2 ** 31 + 7) : Math[name](value))));
}
console.log("charCodeAt", ...values.map((value) => "abc".charCodeAt(value)));
console.log("push", ...values.reduce((list, value) => (list.push(value), list), []));

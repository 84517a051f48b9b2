// A calculator finds each operator in a table of functions, so one call has four targets.
const TURNS = 400;
const operators = [
  function add(a, b) { return a + b; },
  function subtract(a, b) { return a - b; },
  function mix(a, b) { return a ^ b; },
  function larger(a, b) { return a > b ? a : b; },
];
const codes = Uint8Array.from({ length: 800 }, (_, i) => i % 4);
function calculate() {
  let value = 1;
  for (let i = 0; i < codes.length; i++) {
    const code = codes[i];
    value = operators[code](value, i); // cause: call-not-inlined // fix: value = code === 0 ? value + i : code === 1 ? value - i : code === 2 ? value ^ i : value > i ? value : i;
  }
  return value;
}
let last;
for (let t = 0; t < TURNS; t++) last = calculate();
console.log(last);

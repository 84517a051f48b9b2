// A formula is compiled anew for each parameter, so no copy of it runs long enough to be optimized.
const TURNS = 400;
const body = "let sum = 0; for (let x = 0; x < 600; x++) sum += (x * k) % 7; return sum;";
const general = new Function("k", body);
function evaluate(k) {
  return new Function(`const k = ${k}; ${body}`)(); // cause: never-optimized // fix: return general(k);
}
let last;
for (let t = 0; t < TURNS; t++) last = evaluate(t);
console.log(last);

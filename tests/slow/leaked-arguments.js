// A debugging variable keeps `arguments`, so each call must really make it.
const TURNS = 300;
let seen;
function sum() {
  seen = arguments; // cause: allocation // fix: ;
  return arguments[0] + arguments[1];
}
function run() { let s = 0; for (let i = 0; i < 600; i++) s += sum(i, 1); return s; }
let last; for (let t = 0; t < TURNS; t++) last = run();
console.log(last);

// Each object becomes a dictionary as soon as it is made.
const TURNS = 300;
function run() {
  let s = 0;
  for (let i = 0; i < 600; i++) {
    const o = { a: i, b: 2, c: 3 };
    delete o.a; // cause: dictionary-object // fix: o.a = undefined;
    s += o.b; // cause: dictionary-object
  }
  return s;
}
let last; for (let t = 0; t < TURNS; t++) last = run();
console.log(last);

// A sum of fractions is kept in a global variable, so each step makes a box.
const TURNS = 300;
let acc = 0.5;
const xs = Float64Array.from({ length: 600 }, (_, i) => i / 7);
function run() {
  for (let i = 0; i < xs.length; i++) acc += xs[i]; // cause: boxed-numbers // fix: let a = acc; for (let i = 0; i < xs.length; i++) a += xs[i]; acc = a;
}
for (let t = 0; t < TURNS; t++) run();
console.log(acc);

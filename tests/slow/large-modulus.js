// The product outgrows an integer, so the remainder is one of doubles.
const TURNS = 300;
function run() {
  let h = 7;
  for (let i = 0; i < 600; i++) h = (h * 31 + i) % 1000000007; // cause: polymorphic // fix: for (let i = 0; i < 600; i++) h = (h * 31 + i) % 1000003;
  return h > 0;
}
let last; for (let t = 0; t < TURNS; t++) last = run();
console.log(last);

// The same pattern is made anew for each word.
const TURNS = 300;
const words = Array.from({ length: 600 }, (_, i) => "w" + i), one = new RegExp("^w1");
function run() { let n = 0; for (const w of words) if (new RegExp("^w1").test(w)) n++; return n; } // cause: allocation // fix: function run() { let n = 0; for (const w of words) if (one.test(w)) n++; return n; }
let last; for (let t = 0; t < TURNS; t++) last = run();
console.log(last);

// Each read of the state goes through a proxy.
const TURNS = 300;
const state = new Proxy({ n: 1 }, {}); // cause: megamorphic // fix: const state = { n: 1 };
const xs = Array.from({ length: 600 }, (_, i) => i);
function run(o) { let s = 0; for (let i = 0; i < 600; i++) s += o.n * xs[i]; return s; } // cause: megamorphic
let last; for (let t = 0; t < TURNS; t++) last = run(state);
console.log(last);

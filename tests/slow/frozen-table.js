// A table is frozen, so each read of an element goes through a general routine.
const TURNS = 300;
const table = Object.freeze(Array.from({ length: 600 }, (_, i) => i)); // cause: elements-kind // fix: const table = Array.from({ length: 600 }, (_, i) => i);
function run() { let s = 0; for (let i = 0; i < table.length; i++) s += table[i]; return s; } // cause: elements-kind
let last; for (let t = 0; t < TURNS; t++) last = run();
console.log(last);

// An element is put on Array.prototype for a moment. From then on no code may assume that a hole is undefined.
const TURNS = 400;
const slots = new Array(700);
for (let i = 0; i < slots.length; i += 4) slots[i] = i;
function used() {
  let count = 0;
  for (let i = 0; i < slots.length; i++) if (slots[i] !== undefined) count++; // cause: invalidation
  return count;
}
function detectInheritedElements() {
  const parent = Array.prototype; // fix: const parent = [];
  parent[0] = true; // cause: invalidation
  parent.length = 0;
}
let last;
for (let t = 0; t < TURNS; t++) {
  if (t === TURNS / 10) detectInheritedElements();
  last = used();
}
console.log(last);

// forEach has no break, so the search throws to get out of it.
const TURNS = 100;
const FOUND = Symbol("found");
const shelves = new Map();
for (let n = 0; n < 150; n++) shelves.set(`shelf ${n}`, Array.from({ length: 40 }, (_, i) => (i + n) % 40));
function holds(books, wanted) {
  try {
    books.forEach((book) => { if (book === wanted) throw FOUND; }); // cause: exception // fix: return books.some((book) => book === wanted);
  } catch (thrown) {
    return thrown === FOUND;
  }
  return false;
}
let found = 0;
for (let t = 0; t < TURNS; t++) for (const books of shelves.values()) if (holds(books, t % 40)) found++;
console.log(found);

// Most seats are holes in an array of a subclass, so each read of one searches the prototypes.
const TURNS = 300;
class Row extends Array {}
const seats = new Row(800); // cause: elements-kind // fix: const seats = new Row(800).fill(undefined);
for (let i = 0; i < seats.length; i += 5) seats[i] = "taken";
function free(row) {
  let count = 0;
  for (let i = 0; i < row.length; i++) if (row[i] === undefined) count++; // cause: elements-kind
  return count;
}
let last;
for (let t = 0; t < TURNS; t++) last = free(seats);
console.log(last);

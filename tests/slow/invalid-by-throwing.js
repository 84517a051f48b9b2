// A validator reports each bad entry by throwing.
const TURNS = 300;
const entries = Array.from({ length: 700 }, (_, i) => (i % 50 === 0 ? -1 : i % 90));
function checkAge(age) {
  if (age < 0) throw new RangeError("An age cannot be negative"); // cause: exception // fix: if (age < 0) return false;
  return true;
}
function countValid() {
  let valid = 0;
  for (const entry of entries) {
    try {
      if (checkAge(entry)) valid++; // cause: exception
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return valid;
}
let last;
for (let t = 0; t < TURNS; t++) last = countValid();
console.log(last);

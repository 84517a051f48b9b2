// Making one element read-only moves all of the array's elements into a hash table.
const TURNS = 400;
const weights = Array.from({ length: 128 }, (_, code) => code % 11);
Object.defineProperty(weights, 0, { value: 0, writable: false }); // cause: dictionary-elements // fix: weights[0] = 0;
const message = Array.from({ length: 20 }, () => "Pack my box with five dozen liquor jugs.").join(" ");
function checksum(text) {
  let sum = 0;
  for (let i = 0; i < text.length; i++) sum += weights[text.charCodeAt(i)]; // cause: dictionary-elements
  return sum;
}
let last;
for (let t = 0; t < TURNS; t++) last = checksum(message);
console.log(last);

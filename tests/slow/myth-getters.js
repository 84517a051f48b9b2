// A myth: a getter costs no more than the field behind it.
const TURNS = 500;
class Parcel {
  constructor(grams) {
    this._grams = grams;
  }
  get grams() {
    return this._grams;
  }
}
const van = Array.from({ length: 700 }, (_, i) => new Parcel(100 + (i % 400)));
function load(parcels) {
  let grams = 0;
  for (const parcel of parcels) grams += parcel.grams; // fix: for (const parcel of parcels) grams += parcel._grams;
  return grams;
}
let last;
for (let t = 0; t < TURNS; t++) last = load(van);
console.log(last);

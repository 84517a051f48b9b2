// A myth: var is no faster than let and const.
const TURNS = 400;
const text = Array.from({ length: 18 }, () => "How vexingly quick daft zebras jump over it!").join(" ");
function hash(string) {
  let state = 7; // fix: var state = 7;
  for (let i = 0; i < string.length; i++) { // fix: for (var i = 0; i < string.length; i++) {
    const code = string.charCodeAt(i); // fix: var code = string.charCodeAt(i);
    state = (Math.imul(state, 31) + code) & 0xffffff;
  }
  return state;
}
let last;
for (let t = 0; t < TURNS; t++) last = hash(text);
console.log(last);

// A constructor's first objects have spare room, so they take more computed names before they become dictionaries.
function namesUntilDictionary(object) {
  for (let i = 1; ; i++) {
    object["k" + i] = 1;
    if (!%HasFastProperties(object)) return i;
  }
}
function Empty() {}
class Pair {
  a = 1;
  b = 2;
}
function Common() {
  this.a = 1;
}
for (let i = 0; i < 10; i++) new Common();
console.log("optimized:", [new Empty(), new Pair(), new Common(), {}].map(namesUntilDictionary));

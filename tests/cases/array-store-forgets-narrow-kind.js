// A store and a `length` forget a Smi array once they meet a double one. A store that has seen both converts.
function put(list, value) {
  list[0] = value;
  return list.length;
}
%PrepareFunctionForOptimization(put);
console.log(put([1].slice(), 2), put([1.5, 2], 2));
%OptimizeFunctionOnNextCall(put);
console.log(put([2.5], 3));
console.log("optimized:", %ActiveTierIsTurbofan(put));
const counts = [3, 4].slice();
console.log(put(counts, 5), %HasSmiElements(counts));
console.log("optimized:", %ActiveTierIsTurbofan(put));
console.log(put(counts, 6), %HasDoubleElements(counts));

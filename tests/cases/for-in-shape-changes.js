// A for-in takes any plain object, but deopts when its object changes shape on the way.
function keysOf(object, visit) {
  let keys = "";
  for (const key in object) keys += visit(object, key) + object[key];
  return keys;
}
const keep = (_, key) => key;
const drop = (object, key) => (delete object.last, key);
%PrepareFunctionForOptimization(keysOf);
console.log(keysOf({ first: 1 }, keep), keysOf({ first: 2 }, drop));
%OptimizeFunctionOnNextCall(keysOf);
console.log(keysOf({ other: 1, more: 2 }, keep), keysOf({}, keep), keysOf(null, keep));
console.log("optimized:", %ActiveTierIsTurbofan(keysOf));
console.log(keysOf({ first: 1, last: 2 }, drop));
console.log("optimized:", %ActiveTierIsTurbofan(keysOf));

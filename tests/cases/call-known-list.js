// `apply` and spread of a list that the code has made are plain calls, behind a guard on the list's length.
const join = (...parts) => parts.join("+");
const forward = (...rest) => join(0, ...rest);
function pass(first, isLonger) {
  const list = [first, , "c"];
  change(list, isLonger);
  return [join.apply(null, list), forward(first, 2.5), forward()].join(" ");
}
function change(list, isLonger) {
  list.length = 3 + isLonger;
}
%NeverOptimizeFunction(change);
%PrepareFunctionForOptimization(pass);
console.log(pass("a", 0), pass("b", 0));
%OptimizeFunctionOnNextCall(pass);
console.log(pass("c", 0));
console.log("optimized:", %ActiveTierIsTurbofan(pass));
console.log(pass("d", 1));
console.log("optimized:", %ActiveTierIsTurbofan(pass));

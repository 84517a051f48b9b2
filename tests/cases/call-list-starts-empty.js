// A list of arguments that starts empty may grow without a deopt. A hole among doubles does cause one.
const join = (...parts) => parts.join("+");
function fill(list, count) {
  while (list.length < count) list.push("x");
}
%NeverOptimizeFunction(fill);
function grown(f, count) {
  const list = [];
  fill(list, count);
  return [join.apply(null, list), f(1, ...list)];
}
const gapped = (last) => join.apply(null, [0.5, , last]);
for (const f of [join, grown, gapped]) %PrepareFunctionForOptimization(f);
console.log(grown(join, 1), grown(join, 0), gapped(1.5), gapped(2.5));
%OptimizeFunctionOnNextCall(grown);
%OptimizeFunctionOnNextCall(gapped);
console.log(grown(join, 0), grown(join, 2), gapped(3.5));
console.log("optimized:", %ActiveTierIsTurbofan(grown), %ActiveTierIsTurbofan(gapped));
console.log(grown(Math.max, 0));
console.log("optimized:", %ActiveTierIsTurbofan(grown));

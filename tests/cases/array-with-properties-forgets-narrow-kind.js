// A cache forgets the narrower kind of array also when the arrays have named properties.
function labelled(item) {
  const list = Array.of(1);
  list.label = "list";
  list[0] = item;
  return list;
}
const label = (list) => list.label;
const [narrow, wide] = [labelled(1), labelled("a")];
%PrepareFunctionForOptimization(label);
console.log(label(narrow), label(wide));
%OptimizeFunctionOnNextCall(label);
console.log(label(wide));
console.log("optimized:", %ActiveTierIsTurbofan(label));
console.log(label(narrow));
console.log("optimized:", %ActiveTierIsTurbofan(label));

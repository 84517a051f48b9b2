// A holey array of tagged values gives undefined for a hole that the interpreter never saw. One of doubles deopts.
const at = [(list, index) => list[index], (list, index) => list[index], (list, index) => list[index]];
const lists = [[1, , 3], ["a", , "c"], [1.5, , 3.5]];
for (const [kind, read] of at.entries()) {
  %PrepareFunctionForOptimization(read);
  console.log(read(lists[kind], 0), read(lists[kind], 2));
  %OptimizeFunctionOnNextCall(read);
  console.log(read(lists[kind], 0), read(lists[kind], 1));
  console.log("optimized:", %ActiveTierIsTurbofan(read));
}

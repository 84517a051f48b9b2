// `at` takes any small index without a deopt, and a hole too unless it is among doubles.
const at = (list, index) => list.at(index);
const [words, doubles] = [["a", , "c"], [0.5, , 2.5]];
%PrepareFunctionForOptimization(at);
console.log(at(doubles, 0), at(words, 0), at(doubles, 2));
%OptimizeFunctionOnNextCall(at);
console.log([-4, -3, -2, -1, 0, 1, 2, 3, -(2 ** 30)].map((index) => at(words, index)), at(doubles, -1));
console.log("optimized:", %ActiveTierIsTurbofan(at));
console.log(at(doubles, 1));
console.log("optimized:", %ActiveTierIsTurbofan(at));

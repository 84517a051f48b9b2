// Reading past the end of a string gives undefined with no call, until a prototype gets an element.
const at = (text, index) => text[index];
%PrepareFunctionForOptimization(at);
console.log(at("ab", 1), at("ab", 2));
%OptimizeFunctionOnNextCall(at);
console.log(at("ab", 0), at("ab", 3));
console.log("optimized:", %ActiveTierIsTurbofan(at));
Object.setPrototypeOf(String.prototype, { 3: "inherited" });
console.log("optimized:", %ActiveTierIsTurbofan(at));
console.log(at("ab", 3));

// A literal is compiled for the shapes that have replaced those of its first objects.
const make = () => ({ width: 1, corner: { left: 2 } });
%PrepareFunctionForOptimization(make);
const first = make();
make();
first.width = first.corner.left = 0.5;
%OptimizeFunctionOnNextCall(make);
console.log(make(), first);
console.log("optimized:", %ActiveTierIsTurbofan(make));

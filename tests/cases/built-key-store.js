// A store that keeps meeting a key which was built at run time does not bet on the name.
function set(object, number) {
  object["slot" + number] = number;
}
const slots = { slot1: 0, slot2: 0 };
%PrepareFunctionForOptimization(set);
set(slots, 1), set(slots, 1);
%OptimizeFunctionOnNextCall(set);
set(slots, 1), set(slots, 2);
console.log(slots);
console.log("optimized:", %ActiveTierIsTurbofan(set));

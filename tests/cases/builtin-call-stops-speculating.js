// One failed guard in a built-in ends all bets on it at that call.
const view = new DataView(new Uint8Array([1, 255, 128, 3, 250, 6]).buffer);
const cases = [
  [(value) => [1].slice().push(value, value), 2, 1.5, "text"],
  [(index) => "abc".charCodeAt(index), 1, 3, 0.5],
  [(start) => "abc".slice(start), 1, undefined, "2"],
  [(part) => "a1".indexOf(part), "a", 1, null],
  [(code) => String.fromCodePoint(code), 65, -1, 1.5],
  [(value) => isNaN(value), 1, "1", {}],
  [(length) => new Array(length).length, 3, 20000, 30000],
  [(offset) => view.getInt16(offset, true) + view.getUint16(offset), 1, 5, 0.5],
  [(value) => [view.setInt32(1, value, true), view.getInt32(1)].join(), -2, "258", 259],
];
function attempt(call, value) {
  try {
    return call(value);
  } catch (error) {
    return error.name;
  }
}
%NeverOptimizeFunction(attempt);
for (const [call, usual, first, second] of cases) {
  %PrepareFunctionForOptimization(call);
  console.log(call(usual), call(usual));
  %OptimizeFunctionOnNextCall(call);
  console.log(call(usual), attempt(call, first));
  console.log("optimized:", %ActiveTierIsTurbofan(call));
  %PrepareFunctionForOptimization(call);
  %OptimizeFunctionOnNextCall(call);
  console.log(call(usual), attempt(call, first));
  console.log("optimized:", %ActiveTierIsTurbofan(call));
  console.log(attempt(call, second));
}

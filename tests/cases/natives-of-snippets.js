// Natives that posted snippets and V8's own tests use.
function add(a, b) { return a.x + b; }
%PrepareFunctionForOptimization(add);
add({ x: "a" }, "b"); add({ y: 0, x: 1.5 }, 2);
%ClearFunctionFeedback(add);
add({ x: 1 }, 2);
%OptimizeFunctionOnNextCall(add);
console.log(add({ x: 1 }, 2));
console.log("optimized:", %ActiveTierIsTurbofan(add));
console.log(add({ x: 1 }, "b"));
console.log("optimized:", %ActiveTierIsTurbofan(add));

function tier(leave) { if (leave) %_DeoptimizeNow(); return %IsBeingInterpreted(); }
%PrepareFunctionForOptimization(tier);
console.log("optimized:", !tier(true), !tier(false));
%OptimizeFunctionOnNextCall(tier);
console.log("optimized:", !tier(false), !tier(true));

for (const list of [[1], [1.5], [{}], [1, , 2], new Int8Array(1)]) {
  console.log(%HasPackedElements(list), %HasSmiOrObjectElements(list));
}

const table = { a: 1, b: 2, c: 3 };
delete table.a;
console.log(%HasFastProperties(table), %ToFastProperties(table) === table, %HasFastProperties(table), table);
%CollectGarbage(null);
console.log(%HeapObjectVerify(table), %StringMaxLength());

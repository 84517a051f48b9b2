// A call of `apply` bets on the function that it applies, once its arguments are known.
function add(a, b) { return a + b; }
function subtract(a, b) { return a - b; }
function pass(f, ...rest) { return f.apply(null, rest); }
function forward(f, a, b) { return pass(f, a, b); }
function withLiteral(f, a, b) { return f.apply(null, [a, b]); }
function spread() { return Math.imul(...arguments); }
function square(x) { return spread(x, x); }
function triple(x) { return Math.imul.bind(null, 3)(x); }

function check(f, usual, other) {
  %PrepareFunctionForOptimization(f);
  console.log(f(...usual), f(...usual));
  %OptimizeFunctionOnNextCall(f);
  console.log(f(...usual));
  console.log("optimized:", (%GetOptimizationStatus(f) & 16) !== 0);
  console.log(f(...other));
  console.log("optimized:", (%GetOptimizationStatus(f) & 16) !== 0);
}
%PrepareFunctionForOptimization(add);
%PrepareFunctionForOptimization(pass);
%PrepareFunctionForOptimization(spread);
%NeverOptimizeFunction(check);
check(forward, [add, 5, 2], [subtract, 5, 2]);
check(withLiteral, [add, 5, 2], [subtract, 5, 2]);
check(square, [4], ["5"]);
check(triple, [4], ["5"]);

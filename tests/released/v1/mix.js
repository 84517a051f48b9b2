function mix(x, n) {
  const u = x >>> 0;
  const square = n * n;
  return u + square;
}
mix(-1, 2);
mix(-2, 3);
%OptimizeFunctionOnNextCall(mix);
console.log(mix(-1, 4));
console.log(mix(-1, 100000));

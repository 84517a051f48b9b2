class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
}
var scale = 2;
function rescale(now) {
  if (now) scale = 0.5;
  return 1;
}
%NeverOptimizeFunction(rescale);
function area(box, now) {
  const corner = new Point(box.width, 3);
  return rescale(now) + box.height * corner.x * scale;
}
area({ width: 1, height: 2 });
area({ width: 2, height: 3 });
%OptimizeFunctionOnNextCall(area);
console.log(area({ width: 3, height: 4 }));
console.log(area({ height: 4, width: 5 }));
%OptimizeFunctionOnNextCall(area);
console.log(area({ width: 3, height: 4 }, true));

// A field of doubles is overwritten in place, so no copy of its value, however it was made, may change with it.
class Ball { constructor(x) { this.x = x; } }
function copies(ball) {
  const twin = new Ball(ball.x);
  const seen = [ball.x, "", { ...ball }, Object.values(ball), Object.getOwnPropertyDescriptor(ball, "x").value];
  ball.x += 1;
  twin.x += 2;
  return [seen, ball.x, twin.x];
}
function removed(x, factor) {
  const first = new Ball(x), second = new Ball(x);
  const square = factor * factor;
  first.x += 1;
  return [first.x, second.x, x, square];
}
const early = new Ball(1);
%PrepareFunctionForOptimization(copies);
%PrepareFunctionForOptimization(removed);
for (let i = 0; i < 3; i++) console.log(JSON.stringify([copies(new Ball(0.5)), removed(0.5, 2)]));
%OptimizeFunctionOnNextCall(copies);
%OptimizeFunctionOnNextCall(removed);
console.log(JSON.stringify([copies(new Ball(1.5)), copies(early), removed(1.5, 3), removed(2.5, 100000)]));
const last = new Ball(0.25);
new Ball("no number");
console.log(JSON.stringify(copies(last)));

// Each test puts a spy on a prototype and deletes it again, so the code that calls its methods never lasts.
const TURNS = 100;
function Counter() {
  this.count = 0;
}
Counter.prototype.next = function () {
  return (this.count = (this.count + 1) & 1023);
};
const counter = new Counter();
function exercise() {
  let sum = 0;
  for (let i = 0; i < 4000; i++) sum += counter.next(); // cause: deopt-loop
  return sum;
}
function test(body) {
  const spied = Counter.prototype; // fix: const spied = {};
  spied.spy = () => {}; // cause: deopt-loop
  const result = body();
  delete spied.spy; // cause: deopt-loop
  return result;
}
let last;
for (let t = 0; t < TURNS; t++) last = test(exercise);
console.log(last);

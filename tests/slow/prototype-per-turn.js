// A plugin is added to a prototype and taken off again on every turn, so the code that relies on it never lasts.
const TURNS = 300;
class Meter {
  constructor() {
    this.total = 0;
  }
  add(n) {
    this.total = (this.total + n) % 1000;
  }
}
const meter = new Meter();
function measure() {
  for (let i = 0; i < 1000; i++) meter.add(i); // cause: deopt-loop
}
function withPlugin(action) {
  Object.setPrototypeOf(Meter.prototype, { log() {} }); // cause: deopt-loop // fix: Meter.plugin = { log() {} };
  action();
}
for (let t = 0; t < TURNS; t++) withPlugin(measure);
console.log(meter.total);

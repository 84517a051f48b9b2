// A field starts as null and later holds fractions, so each new value needs a box.
const TURNS = 400;
function Body(i) {
  this.speed = 0.25 + i / 100;
  this.height = null; // cause: boxed-numbers // fix: this.height = NaN;
}
Body.prototype.fall = function (time) {
  this.height = 1000.5 - this.speed * time; // cause: boxed-numbers
};
var bodies = [];
for (var i = 0; i < 700; i++) bodies.push(new Body(i));
function step(time) {
  for (var i = 0; i < bodies.length; i++) bodies[i].fall(time);
}
for (var t = 0; t < TURNS; t++) step((t % 50) + 0.1);
console.log(bodies[3].height);

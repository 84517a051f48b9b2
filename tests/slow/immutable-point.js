// Each move makes a new point, which lives on into the next turn of the loop.
const TURNS = 400;
class Point {
  constructor(x, y) {
    this.x = x;
    this.y = y;
  }
  moved(dx, dy) {
    return new Point(this.x + dx, this.y + dy); // cause: allocation // fix: this.x += dx; this.y += dy; return this;
  }
}
const moves = Array.from({ length: 800 }, (_, i) => (i % 7) - 2);
function travel() {
  let at = new Point(0, 0);
  for (let i = 0; i < moves.length; i++) at = at.moved(moves[i], 1); // cause: allocation
  return at;
}
let last;
for (let t = 0; t < TURNS; t++) last = travel();
console.log(last.x, last.y);

// Boxes come from four places that write their keys in different orders, so each read tests for four shapes.
const TURNS = 500;
const makers = [
  (n) => ({ left: n, top: 1, right: n + 4, bottom: 9 }), // cause: polymorphic
  (n) => ({ top: 1, left: n, bottom: 9, right: n + 4 }), // cause: polymorphic // fix: (n) => ({ left: n, top: 1, right: n + 4, bottom: 9 }),
  (n) => ({ right: n + 4, bottom: 9, left: n, top: 1 }), // cause: polymorphic // fix: (n) => ({ left: n, top: 1, right: n + 4, bottom: 9 }),
  (n) => ({ bottom: 9, right: n + 4, top: 1, left: n }), // cause: polymorphic // fix: (n) => ({ left: n, top: 1, right: n + 4, bottom: 9 }),
];
const boxes = Array.from({ length: 600 }, (_, n) => makers[(n * n + (n >> 1)) % 4](n));
function covered() {
  let area = 0;
  for (let i = 0; i < boxes.length; i++) {
    const box = boxes[i];
    area += (box.right - box.left) * (box.bottom - box.top); // cause: polymorphic
  }
  return area;
}
let last;
for (let t = 0; t < TURNS; t++) last = covered();
console.log(last);

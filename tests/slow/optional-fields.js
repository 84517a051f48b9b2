// Each order has only the fields that apply to it, so the orders have eight shapes.
const TURNS = 400;
function makeOrder(id) {
  const order = { id }; // cause: megamorphic // fix: const order = { id, coupon: null, giftWrap: false, note: "" };
  if (id & 1) order.coupon = "SPRING"; // cause: megamorphic
  if (id & 2) order.giftWrap = true; // cause: megamorphic
  if (id & 4) order.note = "Leave it at the door"; // cause: megamorphic
  order.price = 5 + (id % 40);
  order.quantity = 1 + (id % 3);
  return order;
}
const orders = [];
for (let id = 0; id < 800; id++) orders.push(makeOrder(id));
const revenue = (list) => list.reduce((sum, order) => sum + order.price * order.quantity, 0); // cause: megamorphic
let last;
for (let t = 0; t < TURNS; t++) last = revenue(orders);
console.log(last);

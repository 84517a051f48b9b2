// A variable in a register is used in place, so an assignment later in the expression must not show.
function operands(a, b) {
  const first = a + (a = 10);
  const second = [b, b++, b, ++b];
  a = a++ + a;
  b += b = 1;
  return [first, second, a, b];
}
console.log(JSON.stringify(operands(1, 2)));

function places(o, k) {
  const original = o;
  o[k] = o = k = "changed";
  return original;
}
console.log(JSON.stringify(places({}, "key")));

function callee(f, o) {
  return [f((f = null)), o.m((o = null))];
}
console.log(JSON.stringify(callee(() => "first", { name: "receiver", m() { return this.name; } })));

function halfMade(x) {
  x = { old: x };
  x = [x, `${x.old}${x.old}`];
  x = null || x;
  try {
    x = { a: 1, b: missing };
  } catch {
    return x;
  }
}
console.log(JSON.stringify(halfMade(7)));

function swap(a, b, list) {
  [a, b] = [b, a];
  [list, a] = list;
  ({ b, list } = b);
  return [a, b, list];
}
console.log(JSON.stringify(swap({ b: 1, list: 2 }, 0, [3, 4])));

function discriminant(x) {
  switch (x) {
    case (x = 2): return "new value";
    case 1: return "old value";
  }
}
console.log(discriminant(1));

function postfix(text) {
  const old = text++;
  text = text--;
  return [typeof old, old, text];
}
console.log(JSON.stringify(postfix("5")));

// A cache that is warm must notice every change behind it.
function warm(f, ...values) {
  for (let i = 0; i < 12; i++) f(...values);
  return f(...values);
}
const attempt = (f) => { try { return f(); } catch (error) { return `${error.name}: ${error.message}`; } };

{
  const top = { p: 1 }, middle = Object.create(top), object = Object.create(middle);
  const read = (o) => o.p;
  for (const change of [
    () => {}, () => { top.p = 2; }, () => { top.p = 3; }, () => { middle.p = 4; }, () => delete middle.p,
    () => Object.defineProperty(top, "p", { get() { return 5; } }), () => Object.setPrototypeOf(middle, { p: 6 }),
    () => Object.setPrototypeOf(middle, {}), () => { Object.prototype.p = 7; }, () => delete Object.prototype.p,
    () => { object.p = 8; }, () => delete object.p,
  ]) {
    change();
    console.log("load", read(object), warm(read, object));
  }
}
{
  class Base {}
  const write = (o) => { "use strict"; o.p = 1; return Object.keys(o).length; };
  const fresh = () => attempt(() => write(new Base()));
  console.log("add", warm(fresh));
  Object.defineProperty(Base.prototype, "p", { set(value) {}, configurable: true });
  console.log("setter", fresh(), warm(fresh));
  Object.defineProperty(Base.prototype, "p", { value: 0, writable: false });
  console.log("read-only", fresh());
  const object = { p: 0 };
  warm(write, object);
  console.log("frozen", attempt(() => write(Object.freeze(object))));
}
{
  const holder = { p: 0 }, write = (o, value) => { o.p = value; };
  warm(write, holder, 1);
  const heir = Object.create(holder), read = () => heir.p;
  for (const value of [2, 3, 4]) console.log("became a prototype", warm(read), (write(holder, value), read()));
}
{
  const read = (o) => o.inherited, objects = [..."abcdefg"].map((name) => ({ [name]: 1 }));
  const all = () => objects.map(read).join();
  console.log("megamorphic", warm(all), (Object.prototype.inherited = 1, all()), (delete Object.prototype.inherited, all()));
}
{
  function Shape() {}
  const make = () => new Shape(), test = (o) => o instanceof Shape, old = warm(make);
  console.log("instanceof", warm(test, old));
  Shape.prototype = { kind: "new" };
  console.log("new prototype", make().kind, test(old), warm(test, make()));
  Object.defineProperty(Shape, Symbol.hasInstance, { value: () => true });
  console.log("hasInstance", test(1));
}
{
  globalThis.loose = 1;
  const read = () => attempt(() => loose), write = (value) => { loose = value; };
  console.log("global", warm(read), (warm(write, 2), read()), (write(2.5), read()), (write("s"), read()));
  console.log("deleted", (delete globalThis.loose, read()), (write(3), read()));
  Object.defineProperty(globalThis, "loose", { writable: false });
  console.log("constant", (write(4), read()));
  Object.defineProperty(globalThis, "loose", { get: () => "got" });
  console.log("accessor", read());
}
{
  const point = (x) => ({ x, y: 0 }), early = warm(point, 1), late = point(0.5);
  console.log("migration", %HaveSameMap(early, late), early.x, %HaveSameMap(early, late), %HaveSameMap(point("s"), late));
  const grow = () => { const o = {}; o.a = o.b = o.c = o.d = o.e = o.f = o.g = o.h = o.i = o.j = o.k = 1; return o; };
  console.log("property array", Object.keys(warm(grow)).join(""));
}
{
  const sum = (list) => { let total = 0; for (const item of list) total += item; return total; };
  const own = Object.assign([1], { [Symbol.iterator]: () => [7].values() });
  console.log("iteration", warm(sum, [1, 2]), sum(own));
  const read = (a, i) => a[i], write = (a, i) => { a[i] = 1; return a.length; };
  console.log("hole", warm(read, [1, , 3], 1), warm(read, [1, , 3], 3), warm(() => write([0, , 0], 1)), warm(() => write([0], 1)));
  let calls = 0;
  Object.defineProperty(Array.prototype, 1, { get: () => "inherited", set() { calls++; }, configurable: true });
  const results = [read([1, , 3], 1), write([0, , 0], 1), write([0], 1), calls];
  delete Array.prototype[1];
  console.log("element on a prototype", ...results);
}

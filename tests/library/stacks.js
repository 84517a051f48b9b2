// The names in `error.stack`, without the places.
const names = (error, count = 3) =>
  error.stack.split("\n").slice(1, 1 + count).map(nameIn).join(" | ");
const nameIn = (line) => (line.includes(" (") ? line.slice(7, line.lastIndexOf(" (")) : "?");
function here() { console.log(names(new Error(), 4)); }
function main(body) { body(); }

class Shape {
  field = here();
  constructor() { here(); }
  area() { here(); }
  static unit() { here(); }
  get size() { here(); }
  #hidden() { here(); }
  reveal() { this.#hidden(); }
}
function Old() { here(); }
Old.prototype.method = function () { here(); };
const literal = { method() { here(); } };
main(function all() {
  const shape = new Shape();
  shape.area(), Shape.unit(), shape.size, shape.reveal(), new Old().method(), Old(), literal.method();
  new (Old.bind(null))(), new (function () { here(); })();
  [1].map(here), new Map([[1, 1]]).forEach(here), [2, 1].sort(here), Array.from([1], here), "a".replace("a", here);
  for (const fail of [() => JSON.parse("{"), () => "a".repeat(-1), () => Object.keys(null), () => [].reduce(here)]) {
    try { fail(); } catch (error) { console.log(names(error)); }
  }
});

class Custom extends RangeError {}
function Captured() { Error.captureStackTrace(this, Captured); }
main(function make() { console.log(names(new Custom(), 2), names(new Captured(), 2)); });

main(function limits() {
  for (const limit of [1, 0, undefined]) {
    Error.stackTraceLimit = limit;
    console.log(new Error("limit").stack?.split("\n").length);
  }
  Error.stackTraceLimit = 2;
  Error.prepareStackTrace = (error, sites) => sites.map((site) => [site.getFunctionName(), site.getLineNumber(), site.isConstructor()]);
  console.log(new Error().stack);
});

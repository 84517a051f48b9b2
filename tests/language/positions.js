// An exception in an expression of several lines is at the property or operator that failed.
const u = undefined, s = Symbol();
const o = { inner: undefined, n: 1, s, f() { throw new Error("f"); }, me() { return this; }, C: class { constructor() { throw new Error("C"); } }, get g() { throw new Error("get"); }, set g(v) { throw new Error("set"); } };
const LINE_OF_O = 3;

const cases = {
  member() {
    o
      .inner
      .value;
  },
  dotAtEnd() {
    o.
      inner.
      value;
  },
  method() {
    o
      .me()
      .f(
        1);
  },
  notFunction() {
    o
      .me()
      .nope(
        1);
  },
  methodOfUndefined() {
    o
      .inner
      .nope(
        1);
  },
  parenOnNextLine() {
    o.f
      (1);
  },
  plainCall() {
    const f = o.f; f
      (1);
  },
  callOfCall() {
    o
      .me()
      (1);
  },
  keyedCall() {
    o
      ["f"]
      (1);
  },
  keyed() {
    o
      .inner
      [
      o.n];
  },
  keyedConstant() {
    o
      .inner
      [
      "a"];
  },
  binary() {
    1 * 2 +
      o.n * 2 +
      s;
  },
  binaryLeading() {
    o.n
      + o.n
      + s;
  },
  comment() {
    (o.n /* + */
      ) // +
      + s;
  },
  compare() {
    if (o.n
      <
      s) ;
  },
  instance() {
    o
      instanceof
      u;
  },
  isIn() {
    "a"
      in
      u;
  },
  assign() {
    o
      .inner
      .x
      =
      1;
  },
  setter() {
    o
      .g =
      1;
  },
  compoundStore() {
    "use strict"; Object.freeze({ a: 1 })
      .a
      +=
      1;
  },
  logicalStore() {
    "use strict"; Object.freeze({ a: 1 })
      .a
      &&=
      1;
  },
  constant() {
    u
      =
      1;
  },
  prefix() {
    ++
      o
      .s;
  },
  unary() {
    -
      o
      .s;
  },
  template() {
    `a
      ${o.n}
      ${s}`;
  },
  tagged() {
    o
      .f`a
      b`;
  },
  tagged2() {
    o.f
      `a`;
  },
  optionalGetter() {
    o
      ?.g;
  },
  optionalCall() {
    o
      .f
      ?.();
  },
  optionalKeyed() {
    o
      ?.
      ["g"];
  },
  construct() {
    new
      o
      .C(
      1);
  },
  destructure() {
    ({ a }
      =
      u);
  },
  literal() {
    ({
      a: 1,
    }).b.c;
  },
  priv() {
    class A { #x; static f(o) { o
      .me()
      .#x; } }; A.f(o)
  },
};

for (const [name, run] of Object.entries(cases)) {
  try {
    run();
  } catch (error) {
    const places = error.stack.split("\n").map((frame) => frame.replace(")", "").split(":").slice(-2).map(Number));
    console.log(name, places.find(([line]) => line > LINE_OF_O));
  }
}

function attempt(f) {
  try { return f(); } catch (error) { return error.name; }
}

class Shape {
  static count = 0;
  static #secret = "static";
  #id = ++Shape.count;
  ["com" + "puted"] = () => this.#id;
  constructor() { this.kind = new.target.name; }
  get #double() { return this.#id * 2; }
  set #double(value) { this.#id = value / 2; }
  #describe() { return `${this.kind} ${this.#id}`; }
  describe() { this.#double += 2; return this.#describe(); }
  static owns(value) { return #describe in value; }
  static reveal() { return this.#secret; }
  static { var local = "block"; this.made = local; }
}
class Square extends Shape {
  side = super.describe().length;
  constructor() { const start = () => super(); start(); }
  describe() { return `a ${super.describe()}`; }
}
class Plain extends Square {}

const plain = new Plain();
console.log(plain.describe(), plain.side, plain.computed(), plain.computed.name, Object.keys(plain).join());
console.log(Shape.owns(plain), Shape.owns({}), Shape.reveal(), attempt(() => Square.reveal()), Shape.made);
console.log(attempt(() => Shape()), attempt(() => Shape.prototype.describe.call({})));

const construct = (Class) => attempt(() => typeof new Class());
console.log(construct(class extends Shape { constructor() {} }));
console.log(construct(class extends Shape { constructor() { this.early = 1; super(); } }));
console.log(construct(class extends Shape { constructor() { super(); super(); } }));
console.log(construct(class extends Shape { constructor() { return () => {}; } }));
console.log(construct(class extends Shape { constructor() { super(); try { return 1; } catch {} } }));
console.log(construct(class extends null {}), attempt(() => class extends 1 {}));

// Each evaluation of a class has private names of its own.
const make = () => class { #x = 1; static read(object) { return object.#x; } };
const [First, Second] = [make(), make()];
console.log(First.read(new First()), attempt(() => First.read(new Second())));

const parent = { greet() { return `hello ${this.name}`; } };
const child = { __proto__: parent, name: "child", greet() { return (() => super.greet())(); } };
console.log(child.greet());

console.log(String(class { static /* not its text */ get() {} }.get));
console.log(Function(`
  const frozen = Object.freeze({ key: "a" }), errors = [];
  for (const define of [
    function () { return class { [frozen.key = "b"]() {} }; },
    function () { return class { static [frozen[0] = "b"]; }; },
    function () { return class extends (undeclared = Object) {}; },
    function () { frozen.key = class {}; },
  ]) try { define(); errors.push("none"); } catch (error) { errors.push(error.name); }
  return errors;
`)());

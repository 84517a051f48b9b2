// `eval`, direct and indirect, and `Function`.

function attempt(run) {
  try {
    return run();
  } catch (error) {
    return error.name;
  }
}

console.log(
  ["1; var a", "2; if (false) 3", "4; do { 5; break } while (0)", "6; try { 7 } finally { 8 }", "'use strict'",
   "9; try { 10; throw 0 } catch {}", "11; function f() {}", "for (var i of [12, 13]) i", "", "'\ud800'.length",
  ].map((text) => eval(text)),
  eval(14), eval(), eval(...["15"]),
);

function sum(n) {
  let total = 0;
  for (let i = 0; i < n; i++) eval("total += i");
  return total;
}
console.log(sum(50), sum(3));

var where = "global";
function places() {
  var where = "local";
  const indirect = eval;
  return [eval("where"), (0, eval)("where"), indirect("where"), eval?.("where"), Function("return where")(), eval("eval('where')")];
}
console.log(places());

function declares(text) {
  const before = () => where;
  eval(text);
  return [before(), typeof g, delete where, where];
}
for (const text of ["", "var where = 1", "'use strict'; var where = 2", "let where = 3", "function g() {}", "{ function g() {} }"]) {
  console.log(declares(text));
}
console.log(attempt(() => { let taken; eval("var taken"); }), attempt((p = eval("var p")) => p));
console.log(attempt(() => { eval("late"); let late; }), attempt(() => { const c = 1; eval("c = 2"); }));
console.log((function own() { eval("var own = 1"); return own; })(), attempt(() => { "use strict"; eval("with ({}) {}"); }));

(0, eval)("var made = 1; function madeToo() {} let kept = 2");
console.log(made, typeof madeToo, typeof kept, delete made, delete madeToo, typeof made);

function aliased(a) {
  eval("a = 2; arguments[1] = 3");
  return [arguments[0], arguments[1], eval("this").valueOf(), eval("new.target")];
}
console.log(aliased.call("receiver", 1));

class Base {
  constructor(x) { this.x = x; }
  name() { return "base"; }
}
class Derived extends Base {
  #secret = eval("this.x + 1");
  field = attempt(() => eval("arguments"));
  constructor() {
    console.log(attempt(() => eval("this")));
    eval("super(1)");
    console.log(attempt(() => eval("super(2)")), eval("new.target.name"));
  }
  name() { return [eval("super.name() + this.#secret"), attempt(() => eval("this.#other")), attempt(() => eval("super()"))]; }
}
const derived = new Derived();
console.log(derived.name(), derived.field, attempt(() => eval("new.target")), attempt(function () { eval("super.x"); }));

const perTurn = [];
for (let i = 0; i < 3; i++) perTurn.push(eval("() => i"));
console.log(perTurn.map((read) => read()));
with ({ where: "with" }) console.log(eval("where"));
console.log(((eval) => eval("not compiled"))((text) => text));

const add = new Function("a, b", "c = 1", "return a + b + c // done");
for (let i = 0; i < 40; i++) add(i, 1);
console.log(add(0.5, "x"), add.name, add.length, String(add), Function("return typeof anonymous")(), Function()());
console.log(attempt(() => Function("/*", "*/) {")), attempt(() => Function("}, function () {")), attempt(() => eval("1 +")));
class Callable extends Function {}
console.log(new Callable("return 1") instanceof Callable);
const itself = "eval(itself)";
console.log(attempt(() => eval("[".repeat(100000))), attempt(() => eval(itself)));

const [Generator, Async, AsyncGenerator] = [function* () {}, async () => {}, async function* () {}].map((f) => f.constructor);
console.log([...Generator("n", "while (n) yield n--")(3)], String(Async("a", "await a")), attempt(() => Generator("x = yield", "")));
function* resumed(x) {
  with ({ y: 1 }) for (;;) eval("var z = x + y"), (x = yield z);
}
const steps = resumed(1);
for (let i = 0; i < 40; i++) steps.next(i);
AsyncGenerator("x", "yield await x")(steps.next(0.5)).next().then(console.log);

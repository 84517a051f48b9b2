function attempt(f) {
  try { return f(); } catch (error) { return error.name; }
}

console.log(attempt(() => { x; let x; }), attempt(() => { typeof x; const x = 1; }));
console.log(attempt(() => { const early = () => x; early(); let x = 1; }));
console.log(attempt(() => { hoisted(); let x = 1; function hoisted() { return x; } }));
console.log(attempt(() => { switch (1) { case 0: let x = 1; case 1: x = 2; } }));
console.log(attempt(() => { for (const x of [x]); }), attempt(() => ((a = b, b) => 0)()));
console.log(attempt(() => { for (let i = 0; i < 2; i++) { if (i) return x; let x = 1; } }));
console.log(attempt(() => { const x = 1; x++; }), attempt(() => { class A extends A {} }));

// Each iteration has its own binding, and the initializer keeps the one from before the loop.
const closures = [];
for (let i = 0, initial = () => i; i < 3; i++) closures.push(() => i, initial);
for (const key in { a: 1, b: 2 }) closures.push(() => key);
console.log(closures.map((closure) => closure()).join());

// A `let` without a value is undefined again in each iteration.
for (let i = 0; i < 2; i++) {
  let fresh;
  console.log(fresh);
  fresh = i;
}

// Defaults cannot see the body's variables, and a `var` starts as the parameter that it hides.
console.log(((a, read = () => a) => { var a; const before = a; a = 2; return [before, a, read()].join(); })(1));

// A function's own name cannot be assigned to, though only strict code is told so.
console.log(typeof (function own() { own = 1; return own; })());
console.log(attempt(function own() { "use strict"; own = 1; }));

// A sloppy function in a block becomes a `var` when its declaration is reached.
(function (parameter) {
  let taken = "let";
  const before = typeof inner;
  { function inner() {} function taken() {} function parameter() {} }
  if (true) function branch() {}
  console.log(before, typeof inner, taken, parameter, typeof branch);
})("parameter");
console.log(attempt(function () { "use strict"; { function inner() {} } return inner; }));

try { throw 1; } catch (caught) { var caught = 2; }
console.log(caught);

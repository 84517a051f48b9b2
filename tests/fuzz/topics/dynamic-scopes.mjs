// `with`, `eval` and `Function`. A part becomes text as the source of an arrow function, which needs no escapes.

const VALUE = "String(() => @e).slice(6)";

export const DYNAMIC_SCOPES = {
  isSloppy: true,
  locals: ["let scope = { d: @k, x: @k }, x = @k;"],
  e: [
    `eval(${VALUE})`,
    `eval(${VALUE})`,
    `eval('"use strict"; var d = 1; ' + ${VALUE})`,
    "eval('if (a) b; else c')",
    "eval('() => d++')()",
    "(0, eval)('(n) => n * n')(@e)",
    "Function('p', 'q', 'return p + q')(@e, @e)",
    "Function('o', 'with (o) return x * 2')({ x: 1, ...@O })",
    "(typeof added === 'undefined' ? @k : added)",
    "x",
  ],
  c: ["(delete added)", "(typeof y === 'number')"],
  statements: [
    `eval('var added = ' + ${VALUE});`,
    "if (@c) eval('function added() {} added = @v');",
    "eval('for (let k = 0; k < 3; k++) @v += k');",
    "scope.e = @e;",
    "if (@c) delete scope.d;",
    "scope[Symbol.unscopables] = { d: @c };",
    "x = @e;",
    "note([x, scope.x, scope.d]);",
  ],
  nests: [
    "with (scope) {@b}",
    "with (@O) { x += @e; @b}",
    "with ({ a: @e, get b() { note('b'); return @k; } }) {@b}",
    "for (let i = 0; i < 3; i++) with (i ? scope : local) { if (i === 1) %OptimizeOsr(); @b}",
  ],
};

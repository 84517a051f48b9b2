function writesParameter(a, b) { a = "a"; b = "b"; return [arguments[0], arguments[1], arguments.length].join(); }
function writesElement(a) { arguments[0] = "element"; return a; }
function handsOn(a) { Array.prototype.fill.call(arguments, "filled"); return a; }
function unmapped(a) { delete arguments[0]; arguments[0] = "element"; return a; }
function strict(a) { "use strict"; a = "a"; return arguments[0]; }
function withDefault(a = 0) { a = "a"; return arguments[0]; }
function duplicate(a, a) { a = "a"; return [arguments[0], arguments[1]].join(); }
function inArrow() { return (() => arguments[1])("arrow", "arrow"); }
function declared() { var arguments; return typeof arguments; }
function rest(a, ...others) { return others.length + ":" + others; }

console.log(writesParameter(1), writesElement(1), handsOn(1), unmapped(1));
console.log(strict(1), withDefault(1), duplicate(1, 2), inArrow(1, 2), declared());
console.log(rest(), rest(1, 2, 3), rest(...[1, 2], 3, ..."ab"));
console.log((function (...all) { const { length } = arguments; { function arguments() {} } return length; })(1));
console.log(rest.length, withDefault.length, ((a, { b }, c = 1, d) => {}).length);

// What the standard keeps for old code.
console.log(escape("a b+\u00e4\u03a9/"), unescape("%u03A9%e4%zz%u12%4"), "a".link('x"y'), "b".bold(), "c".fontsize(3), "".sub.length, "".anchor.length);
const date = new Date(0);
console.log(date.setYear(99), date.getYear(), new Date(NaN).setYear(2001), date.setYear(NaN));

function callee() { return callee.caller; }
function sloppy() { return callee(); }
function strict() { "use strict"; return [callee()][0]; }
function viaBuiltIn() { return [0].map(callee)[0]; }
function makeCaller() { return function () { return callee(); }; }
function passed(first) { first = "changed"; return [...passed.arguments]; }
function depth(n) { return n ? depth(n - 1) : arguments.callee.caller === depth; }
for (let i = 0; i < 4; i++) {
  const closure = makeCaller();
  console.log(sloppy() === sloppy, strict(), viaBuiltIn()?.name, closure() === closure, depth(2), passed(1, i), passed());
}
console.log(callee.caller, callee.arguments, (callee.caller = 1, callee.caller));
for (const other of [strict, () => {}, class {}, callee.bind(), Math.abs]) {
  try { console.log(other.caller); } catch (error) { console.log(error.name); }
}
function markCaller() { markCaller.caller.marks = (markCaller.caller.marks ?? 0) + 1; }
function marked() { return (function inner() { markCaller(); markCaller(); return inner.marks; })(); }
console.log([1, 2, 3, 4, 5].map(marked));

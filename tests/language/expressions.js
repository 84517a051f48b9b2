const nothing = null;
const object = { inner: { value: 1, method() { return this.value; } } };
console.log(nothing?.a.b.c, nothing?.[missing], object.absent?.(missing), delete nothing?.a);
console.log(object?.inner.method(), object.inner.method?.(), (object.inner?.method)());

const options = { zero: 0, set kept(value) { console.log("not reached"); }, get kept() { return 1; } };
options.zero ??= 1;
options.absent ??= 2;
options.kept ||= 3;
options.absent &&= options.absent * 2;
console.log(options.zero, options.absent, options.kept);

const tag = (strings, ...values) => [strings, values];
const site = () => tag`a\n${1}\unicode${2}`;
const [strings, values] = site();
console.log(JSON.stringify([strings, strings.raw, values]), site()[0] === strings, Object.isFrozen(strings));
console.log(`${{ toString: () => "string", valueOf: () => "number" }}${1}${2}`);

let assigned, wrapped, logical;
assigned = () => {};
(wrapped) = () => {};
logical ??= class {};
const { fallback = function () {} } = {};
const symbol = Symbol("symbol");
const named = { 1e21() {}, [symbol]: () => {}, ["computed"]: class {}, member: null };
named.member = () => {};
const functions = [assigned, wrapped, logical, fallback, named[1e21], named[symbol], named.computed, named.member];
console.log(JSON.stringify(functions.map((f) => f.name)));

const visited = [];
const keys = { b: 1, 2: 1, a: 1, gone: 1, __proto__: { inherited: 1, a: 1 } };
for (const key in keys) {
  delete keys.gone;
  visited.push(key);
}
console.log(visited.join(), typeof undeclared, 1 / -0, -1073741824 - 1, "\ud83d".length, [, 1, , ].length);

let changing = "before";
console.log({ [{ toString: () => (changing = "after") }]: changing }.after);

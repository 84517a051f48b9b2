// `with`: names that an object may provide.

function attempt(run) {
  try {
    return run();
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

function pick(object) {
  var x = "local";
  with (object) return x;
}
for (let i = 0; i < 40; i++) pick({ x: i });
console.log(pick({ x: 1.5 }), pick({}), pick(Object.create({ x: "inherited" })), pick("text"));
console.log(attempt(() => pick(null)));

function assign(object) {
  var x = 0, y = 0;
  with (object) {
    for (var i = 0; i < 30; i++) x += y++;
    [x, y] = [y, x];
    var z = typeof missing + typeof x;
  }
  return [x, y, z, object];
}
console.log(assign({}), assign({ x: 0.5 }), assign({ y: 1, z: 0, missing: 1 }));

function closures(object) {
  const made = [];
  let x = "outer";
  for (const extra of [{}, { x: "inner" }]) with (object) with (extra) made.push(() => x);
  return made;
}
const host = {};
const [first, second] = closures(host);
console.log(first(), second());
host.x = "added later";
console.log(first(), second());

const counter = { count: 0, next() { return ++this.count; }, tag(text) { return this.count + text[0]; } };
with (counter) console.log(next(), next?.(), (0, next).call({ count: 9 }), tag`!`, delete count, typeof count);

var keys = "hidden by unscopables", join = "not hidden";
with ([1, 2]) console.log(keys, join("-"), length);
with ({ undefined: 1, NaN: 2 }) console.log(undefined, NaN, 1 === undefined);

function constant(object) {
  const c = 1;
  with (object) c = 2;
  return object;
}
console.log(constant({ c: 0 }), attempt(() => constant({})));

function early(object) {
  with (object) var seen = late;
  let late = 1;
  return seen;
}
console.log(early({ late: "provided" }), attempt(() => early({})).split(":")[0]);

function blockFunction(object) {
  with (object) {
    function f() {}
  }
  return [typeof f, object];
}
console.log(blockFunction({ f: 1 }));

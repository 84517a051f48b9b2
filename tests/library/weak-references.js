// A target stays while the program can reach it, and until the end of the task that has seen it.
const cleaned = [];
const registry = new FinalizationRegistry((held) => cleaned.push(held));
const token = {};
let kept = { name: "kept" };
function make(name, unregisterToken) {
  const target = { name };
  registry.register(target, name, unregisterToken);
  return new WeakRef(target);
}
const references = [new WeakRef(kept), make("dropped"), make("unregistered", token), make("seen"), make("held")];
const names = () => references.map((reference) => reference.deref()?.name);
let held = references[4].deref();
console.log(registry.unregister(token), registry.unregister(token), references[0], registry);
gc();
console.log(names());

function collectWhileHolding(box) { gc(); return box.target.name; }
function box(target) { return collectWhileHolding({ target }); }
function take() { const target = held; held = null; return target; }
for (let i = 0; i < 3; i++) box(kept);

setTimeout(() => {
  references[3].deref();
  console.log(box(take()), names());
  setTimeout(() => {
    kept = null;
    gc();
    console.log(names());
    setTimeout(() => console.log(cleaned.sort()), 20);
  }, 20);
});

for (const fail of [() => new WeakRef(1), () => new WeakRef(Symbol.for("a")), () => new FinalizationRegistry(), () => registry.register(token, token),
  () => registry.unregister(1), () => WeakRef.prototype.deref.call(1)]) {
  try { fail(); } catch (error) { console.log(`${error}`); }
}

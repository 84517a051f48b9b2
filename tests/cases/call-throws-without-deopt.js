// A read in the dead zone, a missing `super()` and a primitive `this` are branches, not guards.
function reader(isEarly) {
  const read = () => value;
  if (isEarly) return read;
  let value = 1;
  return read;
}
class Child extends Object {
  constructor(callsSuper) {
    if (callsSuper) super();
    this.done = true;
  }
}
function kindOfThis() {
  return typeof this;
}
const [late, early] = [reader(false), reader(true)];
const cases = [
  [late, () => late(), () => early()],
  [Child, () => new Child(true).done, () => new Child(false)],
  [kindOfThis, () => kindOfThis.call({}), () => kindOfThis.call(1)],
];
for (const [target, usual, unusual] of cases) {
  %PrepareFunctionForOptimization(target);
  console.log(usual(), usual());
  %OptimizeFunctionOnNextCall(target);
  console.log(usual());
  try {
    console.log(unusual());
  } catch (error) {
    console.log(error.name);
  }
  console.log("optimized:", %ActiveTierIsTurbofan(target));
}

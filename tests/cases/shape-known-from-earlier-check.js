// An access accepts every shape that an earlier check of the same object allowed, until paths join.
function pause() {}
%NeverOptimizeFunction(pause);
function straight(item, taxed) {
  const price = item.price;
  pause();
  return taxed ? price + item.tax : price;
}
function joined(item, taxed) {
  let price = item.price;
  if (price > 5) price--;
  return taxed ? price + item.tax : price;
}
const book = { price: 3, tax: 1 };
const lamp = { price: 9, tax: 2, watts: 40 };
for (const f of [straight, joined]) {
  %PrepareFunctionForOptimization(f);
  console.log(f(lamp, false), f(book, true), f(book, true));
  %OptimizeFunctionOnNextCall(f);
  console.log(f(book, true), f(lamp, true));
  console.log("optimized:", %ActiveTierIsTurbofan(f));
}
class Item {
  price = 1;
}
class Book extends Item {
  tax() {
    return 1;
  }
}
class Lamp extends Item {
  tax() {
    return 2;
  }
}
function withMethod(item, taxed) {
  const price = item.price;
  return taxed ? price + item.tax() : price;
}
%PrepareFunctionForOptimization(withMethod);
console.log(withMethod(new Lamp(), false), withMethod(new Book(), true), withMethod(new Book(), true));
%OptimizeFunctionOnNextCall(withMethod);
console.log(withMethod(new Book(), true), withMethod(new Lamp(), true));
console.log("optimized:", %ActiveTierIsTurbofan(withMethod));

import { autorun, makeAutoObservable, toJS, when } from "mobx";

class Cart {
  items = [];
  prices = new Map([["tea", 2.5]]);
  constructor() {
    makeAutoObservable(this);
  }
  get total() {
    return this.items.reduce((sum, item) => sum + item.count * this.prices.get(item.name), 0);
  }
  add(count) {
    this.items.push({ name: "tea", count });
  }
}
const cart = new Cart();
const totals = [];
autorun(() => totals.push(cart.total));
const full = when(() => cart.total > 1000);
for (let i = 0; i < 60; i++) cart.add(i);
await full;
console.log(totals.length, totals.at(-1), toJS(cart.items[59]));

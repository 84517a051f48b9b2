// A constant's stable shape gives its prototype, and says that it has no `then`. Leaving the shape discards the code.
class Ticket {}
const [ticket, answer, receipt] = [new Ticket(), { answer: 42 }, { paid: true, total: 3 }];
const kind = () => Object.getPrototypeOf(ticket) === Ticket.prototype;
const ask = async () => answer;
const pay = () => Promise.resolve(receipt);
const all = [kind, ask, pay];
for (const f of all) {
  %PrepareFunctionForOptimization(f);
  f(), f();
  %OptimizeFunctionOnNextCall(f);
  f();
}
console.log("optimized:", all.map((f) => %ActiveTierIsTurbofan(f)));
Object.setPrototypeOf(ticket, null);
for (const object of [answer, receipt]) Object.defineProperty(object, "then", { get: () => console.log("asked") });
console.log("optimized:", all.map((f) => %ActiveTierIsTurbofan(f)));
console.log(kind(), ask() instanceof Promise, pay() instanceof Promise);

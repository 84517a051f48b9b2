import Immutable from "immutable";

let map = Immutable.Map();
for (let i = 0; i < 1000; i++) map = map.update(`key ${i % 300}`, 0, (sum) => sum + i / 2);
const list = Immutable.Range(0, 1000).toList().splice(10, 900).reverse();
console.log(
  map.size,
  map.get("key 7"),
  map.hashCode(),
  list.take(3).toJS(),
  String(Immutable.OrderedSet("banana")),
);
console.log(
  Immutable.fromJS({ a: [{ b: 1 }] })
    .setIn(["a", 0, "c"], 2)
    .toJS(),
  Immutable.Record({ x: 1 })({ x: 2 }).x,
);

// Indices that are far apart keep their order, and a shorter length removes them from the top.
const table = {};
for (const index of [4e9, 7, 1e6, 3, 2e9]) table[index] = index;
delete table[7];
console.log(Object.keys(table));

const list = [];
for (const index of [5e8, 10, 3e8, 3e8 + 1, 3e8 + 2]) list[index] = index;
console.log(list.pop(), list.length, Object.keys(list));
list.length = 3e8 + 2;
console.log(list.pop(), list.pop(), Object.keys(list));

Object.defineProperty(list, 1000, { value: "fixed", enumerable: true });
list[2000] = "doomed";
list.length = 0;
console.log(list.length, Object.keys(list));

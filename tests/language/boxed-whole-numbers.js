// A whole number is the same number wherever it goes, though float arithmetic leaves it in a heap number.
const half = 0.5;
const [zero, one, two] = [half - half, half + half, half * 4];
const list = [0, 1, 2];
console.log(list[one], list.indexOf(two), list.includes(one), list.lastIndexOf(zero), [two].indexOf(2));
console.log(["a", two].indexOf(2), ["a", 2].includes(two), new Int8Array(list).indexOf(two), one in list);
console.log(new Map([[2, "two"]]).get(two), new Map([[two, "two"]]).get(2), new Set([1, one, zero, 0]).size);
console.log({ 1: "one" }[one], Object.keys({ [two]: 0 }), `${two}`, JSON.stringify([two]), Object.is(one, 1));
console.log(new Array(two).length, "abc"[one], "abc".slice(one, two), "ab".repeat(two), two.toString(two));
list.length = two;
list[two] = one;
console.log(list, list.at(-one), BigInt(two), 1 << two, Number.isInteger(two), zero ? "truthy" : "falsy");
const pattern = /b/y;
pattern.lastIndex = one;
console.log(pattern.test("ab"), pattern.lastIndex);
switch (two) {
  case 2:
    console.log("matched");
}

// `+` and templates on strings and numbers, on both sides of the length from which ropes are made.

const join = (left, right) => left + right;
const mixed = (left, right) => left + right;
const label = (value) => `<${value}>`;
const strings = ["", "a", "twelve chars", "thirteen char", "a".repeat(20) + "b".repeat(20)];
const values = [0, -0, 7, -2147483648, 0.1, 1e21, Number.NaN, "text"];

for (let round = 0; round < 3; round++) {
  const joined = strings.flatMap((left) => strings.map((right) => join(left, right)));
  console.log(joined.map((text) => text.length + text.charAt(12)).join());
  console.log(values.map((value) => mixed("s", value) + mixed(value, "s") + mixed(value, 1)).join());
  console.log(values.map(label).join(""));
}
console.log(join(1, 2), mixed("s", null), mixed({}, "s"), label([1]), label(undefined));

let doubled = "0123456789abcdef";
try {
  for (;;) doubled = join(doubled, doubled);
} catch (error) {
  console.log(error.name, error.message, doubled.length);
}

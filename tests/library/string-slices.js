// A long part of a string shares its parent's code units, and must behave like any other string.
const text = Array.from({ length: 60 }, (_, index) => `w${index}\u03a9`).join(" ");
const parts = [text.slice(3), text.substring(7, 200), text.substr(11, 90), ` ${text} `.trim(), text.split("w2")[1]];
parts.push(parts[0].slice(5).slice(5, -5), text.replace("w0", ""), (text + text).slice(250, 400));
gc();

function sum(string) {
  let total = 0;
  for (let i = 0; i < string.length; i++) total = (total * 31 + string.charCodeAt(i) + string[i].length) | 0;
  return total;
}
for (const part of [text, ...parts, "short"]) console.log(part.length, sum(part), part.at(-1), part.lastIndexOf("w"));

const [first, second] = [text.slice(4, 104), text.slice(2).slice(2, 102)];
const table = { [first]: 1 };
console.log(first === second, table[second], new Map([[second, 2]]).get(first), sum(first), sum(second.slice(10)));
console.log(first + second === [...first, ...second].join(""), first < text, JSON.stringify(first.slice(30)));
console.log(parseInt(`x42${text}`.slice(1)), parseFloat(`x1.5${text}`.slice(1)), Number(`x${" ".repeat(80)}7`.slice(1)));
console.log(Object.keys({ [`x${"1".repeat(70)}`.slice(1)]: 0 })[0].length, new String(first)[99], typeof first);

// A comparison that has only seen slices still compares their text.
const startsAlike = (left, right) => left.slice(0, 70) === right.slice(0, 70);
const ones = "1".repeat(80);
console.log([66, 68, 69, 70, 71, 73].map((end) => startsAlike(`${ones.slice(0, end)}2${ones}`, `${ones}3`)).join());

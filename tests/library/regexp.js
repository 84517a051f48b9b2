// The methods of regular expressions, and the methods of strings that use them.

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(`${error}`);
  }
}

const date = /(?<year>\d{4})-(?<month>\d\d)(-\d\d)?/d;
console.log(date.exec("since 2024-05, and on"));
console.log(date.source, date.flags, date.hasIndices, date.global, `${date}`, date.lastIndex);
date.test("since 2024-05, and on");
console.log(RegExp.$1, RegExp.$3, RegExp.lastMatch, RegExp.lastParen, RegExp["$`"], RegExp.rightContext, RegExp.input);

function tokens(text) {
  const token = /\s*(?:(\d+)|([a-z]\w*)|(\S))/y;
  const found = [];
  for (let match = token.exec(text); match; match = token.exec(text)) {
    found.push(match[1] ? Number(match[1]) : (match[2] ?? `${match[3]}@${token.lastIndex}`));
  }
  return found.join(" ");
}
for (let round = 0; round < 30; round++) tokens("warm + 1");
console.log(tokens("x1 = (42 * y) ;"));

const literal = () => /a/g;
console.log(literal() === literal(), literal().test("a"), literal().test("a"));
const shared = literal();
console.log([1, 2, 3].map(() => [shared.test("aa"), shared.lastIndex]));
shared.lastIndex = 1.5;
console.log(shared.exec("aaa").index, shared.lastIndex);
shared.lastIndex = 2 ** 40;
console.log(shared.exec("aaa"), shared.lastIndex);

console.log("a1b22".match(/\d+/g), "ab".match(/\d/g), "a.b".match("."), "😀".match(/(?:)/gu), "😀".match(/(?:)/g));
console.log([..."k=v;a=b".matchAll(/(\w)=(\w)/g)].map((match) => `${match.index}:${match[1]}${match[2]}`));
console.log("ab".matchAll("b"), "hello".search(/l/), "hello".search(/l/y), "a+b".search("\\+"));
console.log("a, b,c".split(/\s*,\s*/), "a1b".split(/(\d)(x)?/), "abc".split(/(?:)/, 2), "".split(/x/), "".split(/x*/));
console.log("a😀b".split(/(?:)/u), "ab".split(/$/), "ab".split(/b/y), "ab".split(/a*?/));
console.log("John Smith".replace(/(\w+) (?<last>\w+)/, "$2, $1 [$<last>|$<none>|$3|$01|$10|$0|$$|$&|$<]"));
console.log("abc".replace(/b/, "[$`|$'|$<x>]"), "abc".replace(/(?:)/g, "-"), "aab".replace(/a/gy, "x"));
console.log("x=1".replace(/(?<name>\w)=(y)?/, (...all) => JSON.stringify(all)), "a.a".replaceAll(/a/g, () => "$&"));

const recompiled = /a/g;
console.log("aba".replace(recompiled, () => recompiled.compile("b", "i").source), recompiled, recompiled.test("B"));
console.log(new RegExp("/\n[/]"), new RegExp(""), RegExp(date) === date, new RegExp(date, "gi").flags, RegExp.prototype.source);

class Counted extends RegExp {
  calls = 0;
  exec(text) {
    this.calls++;
    return super.exec(text);
  }
}
const counted = new Counted("o", "g");
console.log("foo".replace(counted, "0"), "foo".match(counted), "foo".split(counted), "foo".search(counted), counted);
console.log([[[Object.assign(/a/, { deep: 1 })]]], Object.prototype.toString.call(/a/), JSON.stringify(/a/));

attempt(() => "a".matchAll(/a/));
attempt(() => "a".replaceAll(/a/, ""));
attempt(() => "a".startsWith(/a/));
attempt(() => Object.freeze(/a/g).exec("a"));
attempt(() => RegExp.prototype.exec.call({}, "a"));
attempt(() => RegExp.prototype.test.call({ exec: () => 1 }));
attempt(() => new RegExp("a", "gg"));

// A replaced method is used even by regular expressions that existed before.
const original = RegExp.prototype.exec;
let calls = 0;
RegExp.prototype.exec = function (text) {
  calls++;
  return original.call(this, text);
};
console.log(shared.test("a"), "banana".replace(shared, "[$&]"), "banana".split(/n/), calls);

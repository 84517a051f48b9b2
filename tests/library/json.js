const value = { a: [1, -0, NaN, undefined, () => {}], b: undefined, c: { toJSON: (key) => `at ${key}` }, d: new Date(0), e: {}, f: [], 1: new Number(2) };
console.log(JSON.stringify(value));
console.log(JSON.stringify(value, ["e", "a", 1], "--"));
console.log(JSON.stringify({ a: 1, b: { c: 2 } }, (key, item) => (typeof item === "number" ? item * 2 : item), 2));
console.log(JSON.stringify('"\\\n\x01\ud800😀'), JSON.stringify(undefined), JSON.stringify(new Map([[1, 2]])));
console.log(JSON.parse(' {"a": [1, -0.5e1, true, null], "\\u0062\\n": {}, "__proto__": 1, "0": []} '));
console.log(JSON.parse('{"a": [1, 2], "b": 3}', (key, item) => (item === 1 || key === "b" ? undefined : item)));
console.log(JSON.parse(`${"[".repeat(5000)}${"]".repeat(5000)}`));
const broken = ["", "{", "{a:1}", '{"a" 1}', '{"a":1,}', '{"a":1 2', "[1,]", "[1 2]", "01", "-", "1.", "1e", '"a', '"\n"', '"\\x"', '"\\u12"', "tru", "1 2", "undefined", "[1, 2, 3, 4, 5, oops, 6, 7, 8, 9]"];
for (const text of broken) {
  try { JSON.parse(text); } catch (error) { console.log(String(error)); }
}
const short = { a: { b: {} } };
short.a.b.c = short;
try { JSON.stringify(short); } catch (error) { console.log(String(error)); }
const cycle = { list: [{ inner: { deeper: {} } }] };
cycle.list[0].inner.deeper.back = cycle;
try { JSON.stringify(cycle); } catch (error) { console.log(String(error)); }

const log = [];
function counter(limit, close = () => ({})) {
  let count = 0;
  return {
    [Symbol.iterator]() { return this; },
    next() { log.push("next"); return { value: ++count, done: count > limit }; },
    return() { log.push("return"); return close(); },
  };
}
function show(f) {
  let result;
  try { result = JSON.stringify(f()); } catch (error) { result = `threw ${error.name ?? error}`; }
  console.log(log.splice(0).join(), "=>", result);
}
const fail = (what) => () => { throw what; };

show(() => { for (const x of counter(2)); });
show(() => { for (const x of counter(2)) break; });
show(() => { for (const x of counter(2)) return x; });
show(() => { outer: for (const x of counter(2)) for (const y of counter(2)) continue outer; });
show(() => { for (const x of counter(2, fail("close"))) throw "body"; });
show(() => { for (const x of counter(2, fail("close"))) try { break; } catch { return "caught"; } });
show(() => { for (const x of counter(2, () => 1)) break; });
show(() => { for (const x of 1); });

show(() => { const [] = counter(2); });
show(() => { const [a, , b] = counter(5); return [a, b]; });
show(() => { const [a, b, c] = counter(1); return [a, b, c]; });
show(() => { const [a = 7, b = 8, ...rest] = counter(1); return [a, b, rest]; });
show(() => { const [a, ...[b, ...rest]] = counter(4); return [a, b, rest]; });
show(() => { const [{ missing = fail("default")() }] = counter(2); });
show(() => { const o = {}; [o.a, o["b"]] = counter(3); return o; });
show(() => { const { a, ["b"]: b = 2, ...rest } = { a: 1, c: 3, 4: 5 }; return [a, b, rest]; });

// An array is walked by index, which must see the same things as its iterator would.
show(() => { const list = [1]; for (const x of list) if (x < 3) list.push(x + 1); return list; });
show(() => {
  Array.prototype[1] = "inherited";
  const [, pastTheEnd] = [0], [, hole] = [0, , 2];
  Array.prototype.length = 0;
  return [pastTheEnd, hole];
});
show(() => {
  Array.prototype[Symbol.iterator] = () => counter(1);
  const [a] = [7];
  for (const b of [8]) return [a, b, ...[9]];
});

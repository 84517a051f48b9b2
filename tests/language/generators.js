const show = (...values) => console.log(...values);
function attempt(action) {
  try {
    show(action());
  } catch (error) {
    show("threw", error instanceof Error ? `${error.name}: ${error.message}` : error);
  }
}

// Variables of every kind survive a suspension, in nested loops too.
function* grid(width, height, scale = 0.5) {
  const captured = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      captured.push(() => x + y);
      const skip = yield x * scale + y;
      if (skip) break;
    }
    yield `row ${y} of ${arguments.length} for ${this?.name}`;
  }
  return captured.map((read) => read()).join();
}
show([...grid(2, 2)]);
const walk = grid.call({ name: "me" }, 3, 2, 2 ** 30);
show([0, 0, 1, 0, 0, 0, 0, 0, 0].map((skip) => JSON.stringify(walk.next(skip))).join(" "));

// A yield in the middle of an expression.
function* operands() {
  let a = 1;
  const list = [a, (a = yield 1), `${yield 2}${a}`, { [yield 3]: yield 4 }, Math.max(a++, yield 5, a)];
  class Keyed {
    [yield 6]() {}
  }
  return [list, Object.getOwnPropertyNames(Keyed.prototype)];
}
const partial = operands();
for (let sent = 10, step; !(step = partial.next(sent++)).done || show(JSON.stringify(step)); );

// throw and return meet catch and finally.
function* guarded() {
  for (const item of [1, 2, 3]) {
    try {
      yield item;
    } catch (error) {
      yield `caught ${error}`;
    } finally {
      yield `finally ${item}`;
    }
  }
}
const cleaned = guarded();
show(cleaned.next(), cleaned.throw("a"), cleaned.next(), cleaned.next());
show(cleaned.return("early"), cleaned.next(), cleaned.next(), cleaned.return(5));
attempt(() => cleaned.throw("after the end"));
attempt(() => guarded().throw("before the start"));
show(guarded().return("unstarted"));

// A generator that has thrown is finished, and one that runs cannot be resumed.
function* failing() {
  yield 1;
  null.x;
}
const failed = failing();
failed.next();
attempt(() => failed.next());
show(failed.next());
const reentrant = (function* () {
  yield reentrant.next();
})();
attempt(() => reentrant.next());
attempt(() => failed.next.call({}));
attempt(() => new failing());
attempt(() => (function* (x = null.missing) {})());

// yield* passes everything on.
function* inner() {
  try {
    show("inner got", yield "i1");
    yield "i2";
  } catch (error) {
    yield `inner caught ${error}`;
  } finally {
    show("inner closed");
  }
  return "inner result";
}
function* outer() {
  show(yield* inner());
  yield* "ab";
  yield* [1, 2];
}
const nested = outer();
show(nested.next(), nested.next("hello"), nested.throw("oops"), [...nested]);
const leaving = outer();
show(leaving.next(), leaving.return("bye"));
const bare = { [Symbol.iterator]: () => ({ next: () => ({ value: 1, extra: true }), return: () => (show("closed"), {}) }) };
const passing = (function* () {
  yield* bare;
})();
show(passing.next());
attempt(() => passing.throw("x"));

// A return at a yield inside a pattern closes the pattern's iterator.
const inPattern = (function* () {
  const [a = yield] = { [Symbol.iterator]: () => ({ next: () => ({}), return: () => (show("pattern closed"), {}) }) };
})();
show(inPattern.next(), inPattern.return(1));

// Delegation is as deep as calls are.
function* descend(depth) {
  if (depth === 0) yield "bottom";
  else yield* descend(depth - 1);
}
show([...descend(1500)]);

// A yield on a path that leaves its loop.
function* search(list, wanted) {
  for (let i = 0; i < list.length; i++) {
    if (list[i] === wanted.value) {
      yield i;
      return "found";
    }
  }
}
for (let round = 0; round < 4; round++) show([...search([5, 6, 7], { value: 5 + round })]);

const GeneratorFunction = Object.getPrototypeOf(grid);
show(grid, walk, GeneratorFunction.constructor.name, Object.getOwnPropertyNames(grid.prototype));
show(walk instanceof grid, GeneratorFunction.prototype === Object.getPrototypeOf(grid.prototype), String(walk));
show(async function named() {}, async function* () {}, async () => {}, { *method() {} }.method);
{
  function* inBlock() {}
}
show(typeof inBlock);

const show = (...values) => console.log(...values);
const describe = (error) => (error instanceof Error ? `${error.name}: ${error.message}` : error);

async function order() {
  const log = [];
  const ticks = (async () => {
    for (let tick = 0; tick < 8; tick++) log.push(await tick);
  })();
  (async () => Promise.resolve())().then(() => log.push("returned a promise"));
  (async () => await { then: (resolve) => resolve() })().then(() => log.push("awaited a thenable"));
  Promise.resolve().finally(() => {}).then(() => log.push("finally"));
  (async function* () {
    yield;
  })().next().then(() => log.push("yielded"));
  (async () => {
    for await (const item of [1]);
  })().then(() => log.push("iterated"));
  await ticks;
  show(log.join());
}

async function errors() {
  const fails = async ({ missing }) => missing;
  show(await fails(null).catch((error) => error.name));
  let sum = 0;
  for (let i = 0; i < 6; i++) {
    try {
      sum += await (i % 2 ? Promise.reject(i) : i * 2 ** 29);
    } catch (error) {
      sum -= await error;
      continue;
    } finally {
      await null;
    }
  }
  show(sum);
  const own = Promise.resolve().then(() => own);
  show(await own.catch(describe));
}

class Base {
  async name() {
    return "base";
  }
}
class Derived extends Base {
  #field = "private";
  async name(...rest) {
    const arrow = async () => [await super.name(), this.#field, arguments.length, rest, new.target];
    return (await null) ?? arrow();
  }
}

async function* numbers(label) {
  try {
    for (let i = 0; ; i++) show(label, "got", yield Promise.resolve(i));
  } catch (error) {
    yield `caught ${error}`;
  } finally {
    await null;
    show(label, "closed");
  }
}

async function asyncGenerators() {
  const queued = numbers("queued");
  show(await Promise.all([queued.next("a"), queued.next("b"), queued.throw("c"), queued.next(), queued.return(7)]));
  for await (const number of numbers("loop")) if (number === 1) break;
  try {
    for await (const number of numbers("thrower")) throw new Error("from the body");
  } catch (error) {
    show(describe(error));
  }
  const delegating = (async function* () {
    yield* [Promise.resolve("x"), "y"];
    yield* numbers("inner");
  })();
  for (let i = 0; i < 3; i++) show(await delegating.next(i));
  show(await delegating.return(Promise.resolve("done")));
  const returning = numbers("returning");
  await returning.next();
  show(await returning.return(Promise.reject("a rejected return")));
  show(await numbers("unstarted").return(1), await queued.next.call({}).catch(describe));
  try {
    for await (const item of 5);
  } catch (error) {
    show(error.name);
  }
}

async function combinators() {
  const mixed = () => [1, Promise.reject("no"), { then: (resolve) => resolve(3) }];
  show(await Promise.allSettled(mixed()), await Promise.any(mixed()), await Promise.race(mixed()));
  show(await Promise.all(mixed()).catch((reason) => reason), await Promise.all([]));
  show(await Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => [describe(error), error.errors]));
  class Tracked extends Promise {}
  show(Tracked.resolve(1).then(() => {}), Tracked.all([]) instanceof Tracked);
  const rejected = Promise.reject(3);
  rejected.catch(() => {});
  show(Promise.resolve({ a: 1 }), rejected, new Promise(() => {}));
}

(async () => {
  await order();
  await errors();
  show(await new Derived().name(1, 2));
  await asyncGenerators();
  await combinators();
})();
show("the script has ended");

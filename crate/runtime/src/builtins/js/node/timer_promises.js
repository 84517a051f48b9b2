// `node:timers/promises`.

function exports() {
  const [later, soon] = [setTimeout, setImmediate];
  const wait = (delay, value) => new Promise((resolve) => later(resolve, delay, value));
  const giveWay = (value) => new Promise((resolve) => soon(resolve, value));
  return {
    setTimeout: wait,
    setImmediate: giveWay,
    async *setInterval(delay, value) {
      for (;;) yield wait(delay, value);
    },
    scheduler: { wait: (delay) => wait(delay), yield: () => giveWay() },
  };
}

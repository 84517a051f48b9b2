// Optimized code resumes a suspended generator itself, and leaves every other case to `next`.
function* echo() {
  let received = yield "first";
  while (received !== "end") {
    if (received === "throw") throw new Error("thrown inside");
    received = yield received === "again" ? send(running, 1) : received;
  }
  return "last";
}
const { next } = echo.prototype;
function send(generator, value) {
  try {
    return JSON.stringify(next.call(generator, value));
  } catch (error) {
    return error.message;
  }
}
function count(items) {
  let total = 0;
  for (const item of items) total += item;
  return total;
}

let running;
for (let round = 0; round < 4; round++) {
  running = echo();
  console.log([1, 2.5, undefined, "again", "end", 3].map((value) => send(running, value)).join(" "));
  running = echo();
  console.log([1, "throw", 2].map((value) => send(running, value)).join(" "));
  console.log([{}, 1, undefined, new Map()].map((other) => send(other)).join(", "));
  const iterables = [new Set([1, 2]), [3, 4], "56", Int8Array.of(7), [8].values()];
  console.log(iterables.map(count).join(" "));
}

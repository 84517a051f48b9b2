const log = (text) => () => console.log(text);

setTimeout(log("timeout 300"), 300);
setTimeout(() => {
  console.log("timeout 100");
  setTimeout(log("inner timeout"), 0);
  setImmediate(log("inner immediate"));
  Promise.resolve().then(() => {
    console.log("microtask in a timer");
    process.nextTick(log("tick from a microtask"));
    queueMicrotask(log("microtask from a microtask"));
  });
  process.nextTick((a, b) => console.log("tick", a, b), 1, 2);
}, 100);
setTimeout((a, b) => console.log("arguments", a, b), 200, "a", "b");
clearTimeout(setTimeout(log("cleared"), 10));
clearTimeout(Number(setTimeout(log("cleared by its number"), 10)));
clearImmediate(setImmediate(log("cleared immediate")));
const idle = setInterval(log("does not keep the program alive"), 1e6).unref();
console.log(idle.hasRef(), typeof idle, idle.constructor.name);

setTimeout(() => {
  let rounds = 0;
  const start = Date.now();
  setInterval(function () {
    if (++rounds < 3) return;
    clearInterval(this);
    console.log("three rounds took their time:", Date.now() - start >= 55);
    let isDue = false;
    setTimeout(() => (isDue = true), 2);
    (function spin() {
      if (isDue) rejections();
      else setImmediate(spin);
    })();
  }, 20);
}, 400);

function rejections() {
  const late = Promise.reject("handled in the same turn");
  queueMicrotask(() => late.catch(console.log));
  process.once("unhandledRejection", (reason) => console.log("unhandled:", reason));
  Promise.reject("nobody");
  process.on("uncaughtException", (error) => console.log("uncaught:", error.code ?? error.message));
  setTimeout(() => {
    Promise.reject(42);
    throw new Error("in a timer");
  });
}

try {
  setTimeout("code");
} catch (error) {
  console.log(error.code, error.message);
}
process.on("exit", (code) => console.log("exit", code));
console.log(typeof process.version, typeof process.versions.node, typeof process.memoryUsage().heapUsed);

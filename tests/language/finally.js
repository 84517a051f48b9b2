const log = [];
function show(result) {
  console.log(log.splice(0).join(), "=>", result);
}

function everyWay(way) {
  outer: for (let i = 0; i < 2; i++) {
    try {
      try {
        if (way === "break") break outer;
        if (way === "continue") continue outer;
        if (way === "return") return i;
        if (way === "throw") throw "thrown";
      } finally {
        log.push("inner");
      }
      log.push("after");
    } catch (error) {
      log.push(error);
    } finally {
      log.push("outer");
      i++;
    }
  }
  return "end";
}
for (const way of ["none", "break", "continue", "return", "throw"]) show(everyWay(way));

show((() => { try { return "try"; } finally { return "finally"; } })());
show((() => { for (;;) try { throw "lost"; } finally { break; } return "swallowed"; })());
show((() => { try { return "kept"; } finally { done: try { return "dropped"; } finally { break done; } } })());
show((() => { block: { try { break block; } finally { log.push("left"); } } return "block"; })());

// Calls the `get` trap of a proxy. As bytecode, this can inline the trap and needs no host stack. See array.js.

function $callGetTrap(trap, handler, target, key, receiver) {
  return $checkGetResult(target, key, %Call(trap, handler, target, key, receiver));
}

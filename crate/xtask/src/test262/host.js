// The parts of `$262` that Bailout can offer. Node's contexts get the same, and replace `evalScript`.
((clone, evaluate) => {
  const detachArrayBuffer = (buffer) => {
    try {
      clone(buffer, { transfer: [buffer] });
    } catch {
      // It was detached already.
    }
  };
  const value = { global: globalThis, gc, print, detachArrayBuffer, evalScript: (source) => evaluate(source) };
  Object.defineProperty(globalThis, "$262", { value, writable: true, configurable: true });
})(structuredClone, globalThis.eval);

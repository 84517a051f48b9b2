// `node:util`.

function exports() {
  const custom = Symbol.for("nodejs.util.promisify.custom");
  const isKind = (kind) => (value) => $kindOf(value) === kind;
  const wraps = (type) => (value) => $kindOf(value) === "Wrapper" && typeof value.valueOf() === type;
  const requireFunction = (name, value) => %IsCallable(value) || $throwInvalidArgument(name, "of type function", value);

  const types = {
    isAnyArrayBuffer: isKind("ArrayBuffer"),
    isArgumentsObject: isKind("Arguments"),
    isArrayBufferView: ArrayBuffer.isView,
    isAsyncFunction: (value) => ["AsyncFunction", "AsyncGeneratorFunction"].includes($kindOf(value)),
    isBoxedPrimitive: isKind("Wrapper"),
    isGeneratorFunction: (value) => ["GeneratorFunction", "AsyncGeneratorFunction"].includes($kindOf(value)),
    isGeneratorObject: isKind("Generator"),
    isNativeError: isKind("Error"),
    isSharedArrayBuffer: () => false,
  };
  for (const kind of "ArrayBuffer DataView Date Map Promise Proxy RegExp Set TypedArray WeakMap WeakSet".split(" ")) {
    types[`is${kind}`] = isKind(kind);
  }
  for (const name of ["BigInt", "Boolean", "Number", "String", "Symbol"]) types[`is${name}Object`] = wraps(name.toLowerCase());
  for (const name of "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64 BigUint64".split(" ")) {
    types[`is${name}Array`] = (value) => types.isTypedArray(value) && value[Symbol.toStringTag] === `${name}Array`;
  }

  function promisify(original) {
    requireFunction("original", original);
    if (original[custom]) return original[custom];
    if (original === setTimeout) return $nodeModule("timers/promises").setTimeout;
    if (original === setImmediate) return $nodeModule("timers/promises").setImmediate;
    function promised(...values) {
      return new Promise((resolve, reject) => {
        original.call(this, ...values, (error, result) => (error ? reject(error) : resolve(result)));
      });
    }
    return Object.defineProperties(promised, Object.getOwnPropertyDescriptors(original));
  }

  function callbackify(original) {
    requireFunction("original", original);
    return function (...values) {
      const callback = values.pop();
      requireFunction("last argument", callback);
      original.apply(this, values).then(
        (result) => process.nextTick(() => %Call(callback, this, null, result)),
        (reason) => process.nextTick(() => %Call(callback, this, reason || new Error("Promise was rejected with falsy value"))),
      );
    };
  }

  function deprecate(original, message) {
    let hasWarned = false;
    function deprecated(...values) {
      if (!hasWarned) process.emitWarning(message);
      hasWarned = true;
      return new.target ? Reflect.construct(original, values, new.target) : original.apply(this, values);
    }
    if (original.prototype) deprecated.prototype = original.prototype;
    return Object.setPrototypeOf(deprecated, original);
  }

  function inherits(child, parent) {
    requireFunction("ctor", child);
    requireFunction("superCtor", parent);
    Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(child.prototype, parent.prototype);
  }

  // No section is ever switched on, since a program has no environment variables.
  const debuglog = () => Object.assign(() => {}, { enabled: false });
  return {
    callbackify,
    debug: debuglog,
    debuglog,
    deprecate,
    format: $format,
    inherits,
    inspect: Object.assign($inspect, { custom: Symbol.for("nodejs.util.inspect.custom") }),
    isArray: Array.isArray,
    isDeepStrictEqual: (left, right) => $isDeepEqual(left, right, true),
    promisify: Object.assign(promisify, { custom }),
    TextDecoder,
    TextEncoder,
    types,
  };
}

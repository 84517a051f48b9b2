// `structuredClone`. It works through a list, so a structure may have any depth.

function structuredClone(root, options) {
  if (arguments.length === 0) throw new TypeError('The "value" argument must be specified');
  const copies = new Map();
  const unfilled = [];

  function copy(value) {
    if (typeof value === "symbol") refuse(String(value));
    if (!%IsReceiver(value)) return value;
    if (!copies.has(value)) {
      copies.set(value, start(value));
      unfilled.push(value);
    }
    return copies.get(value);
  }

  function start(value) {
    switch ($kindOf(value)) {
      case "Object":
      case "Arguments":
        return {};
      case "Array":
        return value.length === Object.keys(value).length ? [] : new Array(value.length);
      case "ArrayBuffer":
        return copyBuffer(value);
      case "DataView":
        return new DataView(copy(value.buffer), value.byteOffset, value.byteLength);
      case "TypedArray":
        return new globalThis[value[Symbol.toStringTag]](copy(value.buffer), value.byteOffset, value.length);
      case "Date":
        return new Date(value.getTime());
      case "RegExp":
        return new RegExp(value.source, value.flags);
      case "Map":
        return new Map();
      case "Set":
        return new Set();
      case "Wrapper":
        return Object(copy(value.valueOf()));
      case "Error": {
        const classes = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];
        const Class = classes.find(({ name }) => name === value.name) ?? Error;
        const error = new Class(Object.hasOwn(value, "message") ? value.message : undefined);
        return Object.assign(error, { stack: value.stack });
      }
      default:
        return refuse(%IsCallable(value) ? String(value) : `#<${$kindOf(value)}>`);
    }
  }

  function copyBuffer(buffer) {
    const target = new ArrayBuffer(buffer.byteLength, buffer.resizable ? buffer : undefined);
    try {
      new Uint8Array(target).set(new Uint8Array(buffer));
    } catch {
      refuse("An ArrayBuffer is detached and");
    }
    return target;
  }

  function fill(value, target) {
    switch ($kindOf(value)) {
      case "Map":
        for (const [key, item] of value) target.set(copy(key), copy(item));
        break;
      case "Set":
        for (const item of value) target.add(copy(item));
        break;
      case "Error":
        if (!Object.hasOwn(value, "cause")) break;
        Object.defineProperty(target, "cause", { value: copy(value.cause), writable: true, configurable: true });
        break;
      case "Object":
      case "Arguments":
      case "Array":
        for (const key of Object.keys(value)) %DefineKeyed(target, key, copy(value[key]));
        if ($kindOf(value) === "Array") target.length = value.length;
    }
  }

  function refuse(what) {
    $throwDataCloneError(`${what} could not be cloned.`);
  }

  const transferred = [...(options?.transfer ?? [])];
  for (const buffer of transferred) {
    if ($kindOf(buffer) !== "ArrayBuffer") throw new TypeError("Found invalid object in transferList");
    copy(buffer);
  }
  const result = copy(root);
  for (let index = 0; index < unfilled.length; index++) fill(unfilled[index], copies.get(unfilled[index]));
  for (const buffer of transferred) %ArrayBufferDetach(buffer);
  return result;
}

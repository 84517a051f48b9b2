// The comparison behind `assert.deepEqual`, `assert.deepStrictEqual` and `util.isDeepStrictEqual`.

function isDeepEqual(first, second, isStrict) {
  // A pair that is met again while it is being compared counts as equal.
  const comparing = new Map();

  function same(left, right) {
    if (typeof left !== "object" || typeof right !== "object" || left === null || right === null) {
      if (isStrict) return Object.is(left, right);
      const isObject = (value) => typeof value === "object" && value !== null;
      return !isObject(left) && !isObject(right) && (left == right || (left !== left && right !== right));
    }
    if (left === right || comparing.get(left)?.includes(right)) return true;
    if (isStrict && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false;
    const tag = Object.prototype.toString;
    if ($kindOf(left) !== $kindOf(right) || %Call(tag, left) !== %Call(tag, right)) return false;
    comparing.set(left, [...(comparing.get(left) ?? []), right]);
    const result = sameInside(left, right) && sameProperties(left, right);
    comparing.get(left).pop();
    return result;
  }

  function sameInside(left, right) {
    switch ($kindOf(left)) {
      case "Array":
      case "TypedArray":
        return left.length === right.length;
      case "ArrayBuffer":
        return same(new Uint8Array(left), new Uint8Array(right));
      case "DataView":
        return same(bytesOf(left), bytesOf(right));
      case "Date":
        return left.getTime() === right.getTime();
      case "RegExp":
        return left.source === right.source && left.flags === right.flags && left.lastIndex === right.lastIndex;
      case "Error":
        return left.message === right.message && left.name === right.name;
      case "Wrapper":
        return Object.is(left.valueOf(), right.valueOf());
      case "Map":
      case "Set":
        return left.size === right.size && sameEntries(left, right);
      default:
        return true;
    }
  }

  function bytesOf(view) {
    return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  }

  // Entries with the same key pair off at once. Each of the others must find a partner of its own.
  function sameEntries(left, right) {
    const isMap = $kindOf(left) === "Map";
    const isPaired = (key) => left.has(key) && right.has(key) && (!isMap || same(left.get(key), right.get(key)));
    const partners = [...right.entries()].filter(([key]) => !isPaired(key));
    for (const [key, value] of left.entries()) {
      if (isPaired(key)) continue;
      const index = partners.findIndex((other) => same(key, other[0]) && (!isMap || same(value, other[1])));
      if (index < 0) return false;
      partners.splice(index, 1);
    }
    return true;
  }

  function sameProperties(left, right) {
    const has = (object, key) => %Call(Object.prototype.propertyIsEnumerable, object, key);
    const symbols = (object) => Object.getOwnPropertySymbols(object).filter((key) => has(object, key));
    const keysOf = (object) => (isStrict ? [...Object.keys(object), ...symbols(object)] : Object.keys(object));
    const keys = keysOf(left);
    return keys.length === keysOf(right).length && keys.every((key) => has(right, key) && same(left[key], right[key]));
  }

  return same(first, second);
}

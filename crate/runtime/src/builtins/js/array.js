// The methods of arrays that call back into the program. Being bytecode, they can be inlined
// together with their callback. Each is compiled on its own, in strict mode, when first called.
//
// Names that start with $ are out of a program's reach. A missing element reads as undefined, so
// `in` is asked only after reading undefined, and the loop over a packed array is a load and a call.
// A run of holes is skipped in one step. Only a proxy could tell, so that is asked first.

function forEach(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element !== undefined || isProxy || index in array) %Call(callback, receiver, element, index, array);
    else index = $lastHole(array, index, length);
  }
}

function map(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  const species = $arraySpecies(array);
  // Appending keeps the result packed, where `new Array(length)` would make it holey.
  const result = species === undefined ? $arrayToMapInto(length) : new species(length);
  let filled = 0;
  for (let index = 0; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element !== undefined || isProxy || index in array) {
      %DefineKeyed(result, index, %Call(callback, receiver, element, index, array));
      filled = index + 1;
    } else index = $lastHole(array, index, length);
  }
  if (species === undefined && filled !== length) result.length = length;
  return result;
}

function filter(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  const species = $arraySpecies(array);
  const result = species === undefined ? $emptyArrayLike(array) : new species(0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element === undefined && !isProxy && !(index in array)) index = $lastHole(array, index, length);
    else if (%Call(callback, receiver, element, index, array)) %DefineKeyed(result, count++, element);
  }
  return result;
}

function every(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element === undefined && !isProxy && !(index in array)) index = $lastHole(array, index, length);
    else if (!%Call(callback, receiver, element, index, array)) return false;
  }
  return true;
}

function some(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element === undefined && !isProxy && !(index in array)) index = $lastHole(array, index, length);
    else if (%Call(callback, receiver, element, index, array)) return true;
  }
  return false;
}

function find(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    const element = array[index];
    if (%Call(callback, receiver, element, index, array)) return element;
  }
}

function findIndex(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (%Call(callback, receiver, array[index], index, array)) return index;
  }
  return -1;
}

function findLast(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    const element = array[index];
    if (%Call(callback, receiver, element, index, array)) return element;
  }
}

function findLastIndex(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    if (%Call(callback, receiver, array[index], index, array)) return index;
  }
  return -1;
}

function reduce(callback, ...initial) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  let index = 0;
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    for (; ; index = $lastHole(array, index, length) + 1) {
      if (index >= length) $throwTypeError("Reduce of empty array with no initial value");
      if (isProxy && !(index in array)) continue;
      total = array[index];
      if (total !== undefined || isProxy || index in array) break;
    }
    index++;
  }
  for (; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element !== undefined || isProxy || index in array) total = callback(total, element, index, array);
    else index = $lastHole(array, index, length);
  }
  return total;
}

function reduceRight(callback, ...initial) {
  const array = %ToObject(this);
  let index = %ToLength(array.length) - 1;
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    for (; ; index = $firstHole(array, index) - 1) {
      if (index < 0) $throwTypeError("Reduce of empty array with no initial value");
      if (isProxy && !(index in array)) continue;
      total = array[index];
      if (total !== undefined || isProxy || index in array) break;
    }
    index--;
  }
  for (; index >= 0; index--) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element !== undefined || isProxy || index in array) total = callback(total, element, index, array);
    else index = $firstHole(array, index);
  }
  return total;
}

function flatMap(callback, receiver) {
  const array = %ToObject(this);
  const length = %ToLength(array.length);
  const isProxy = array.$isProxy;
  if (!%IsCallable(callback)) $throwTypeError("flatMap mapper function is not a function");
  const species = $arraySpecies(array);
  const result = species === undefined ? $arrayWithRoom(0) : new species(0);
  let count = 0;
  for (let index = 0; index < length; index++) {
    if (isProxy && !(index in array)) continue;
    const element = array[index];
    if (element === undefined && !isProxy && !(index in array)) {
      index = $lastHole(array, index, length);
      continue;
    }
    const mapped = %Call(callback, receiver, element, index, array);
    if (!%IsReceiver(mapped) || !$isArray(mapped)) {
      %DefineKeyed(result, count++, mapped);
      continue;
    }
    for (let inner = 0, innerLength = %ToLength(mapped.length); inner < innerLength; inner++) {
      if (mapped.$isProxy && !(inner in mapped)) continue;
      const item = mapped[inner];
      if (item !== undefined || mapped.$isProxy || inner in mapped) %DefineKeyed(result, count++, item);
      else inner = $lastHole(mapped, inner, innerLength);
    }
  }
  return result;
}

function from(items, callback, receiver) {
  if (callback !== undefined && !%IsCallable(callback)) $throwNotCallable(callback);
  if (items === undefined || items === null) %GetIterator(items, "");
  const iterate = items[$iteratorSymbol];
  const constructor = $isForeignConstructor(this) ? this : undefined;
  let count = 0;
  let result;
  if (iterate !== undefined && iterate !== null) {
    const isPlain = iterate === $arrayValues && %IsPlainArray(items);
    const iterable = isPlain ? items : { [$iteratorSymbol]: () => %Call(iterate, items) };
    if (constructor === undefined && callback === undefined) return $listOf(iterable);
    result = constructor === undefined ? $arrayWithRoom(0) : new constructor();
    for (const item of iterable) {
      %DefineKeyed(result, count, callback === undefined ? item : %Call(callback, receiver, item, count));
      count++;
    }
  } else {
    const source = %ToObject(items);
    const length = %ToLength(source.length);
    result = constructor === undefined ? $arrayWithRoom(length) : new constructor(length);
    for (; count < length; count++) {
      const item = source[count];
      %DefineKeyed(result, count, callback === undefined ? item : %Call(callback, receiver, item, count));
    }
  }
  if (constructor !== undefined) result.length = count;
  return result;
}

// The methods of typed arrays that call back into the program. See array.js.

function forEach(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    %Call(callback, receiver, this[index], index, this);
  }
}

function map(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  const result = $typedArraySpeciesCreate(this, length);
  for (let index = 0; index < length; index++) {
    result[index] = %Call(callback, receiver, this[index], index, this);
  }
  return result;
}

function filter(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  const kept = [];
  let count = 0;
  for (let index = 0; index < length; index++) {
    const element = this[index];
    if (%Call(callback, receiver, element, index, this)) %DefineKeyed(kept, count++, element);
  }
  const result = $typedArraySpeciesCreate(this, count);
  for (let index = 0; index < count; index++) result[index] = kept[index];
  return result;
}

function every(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (!%Call(callback, receiver, this[index], index, this)) return false;
  }
  return true;
}

function some(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (%Call(callback, receiver, this[index], index, this)) return true;
  }
  return false;
}

function find(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    const element = this[index];
    if (%Call(callback, receiver, element, index, this)) return element;
  }
}

function findIndex(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = 0; index < length; index++) {
    if (%Call(callback, receiver, this[index], index, this)) return index;
  }
  return -1;
}

function findLast(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    const element = this[index];
    if (%Call(callback, receiver, element, index, this)) return element;
  }
}

function findLastIndex(callback, receiver) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let index = length - 1; index >= 0; index--) {
    if (%Call(callback, receiver, this[index], index, this)) return index;
  }
  return -1;
}

function reduce(callback, ...initial) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  let index = 0;
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    if (length === 0) $throwTypeError("Reduce of empty array with no initial value");
    total = this[index++];
  }
  for (; index < length; index++) total = callback(total, this[index], index, this);
  return total;
}

function reduceRight(callback, ...initial) {
  const length = $typedArrayLength(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  let index = length - 1;
  let total;
  if (initial.length > 0) {
    total = initial[0];
  } else {
    if (length === 0) $throwTypeError("Reduce of empty array with no initial value");
    total = this[index--];
  }
  for (; index >= 0; index--) total = callback(total, this[index], index, this);
  return total;
}

function from(items, callback, receiver) {
  if (!$isForeignConstructor(this)) $throwNotConstructor(this);
  if (callback !== undefined && !%IsCallable(callback)) $throwNotCallable(callback);
  const source = $arrayLike(items);
  const length = %ToLength(source.length);
  const result = $typedArrayCreate(this, length);
  for (let index = 0; index < length; index++) {
    result[index] = callback === undefined ? source[index] : %Call(callback, receiver, source[index], index);
  }
  return result;
}

function $collect(items, iterate) {
  const collected = $arrayWithRoom(0);
  const isPlain = iterate === $arrayValues && %IsPlainArray(items);
  const iterable = isPlain ? items : { [$iteratorSymbol]: () => %Call(iterate, items) };
  for (const item of iterable) %DefineKeyed(collected, collected.length, item);
  return collected;
}

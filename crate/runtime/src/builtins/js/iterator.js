// The `next` methods of the built-in iterators. Once one is inlined, escape analysis can remove
// the object that it returns. See array.js. Only a typed array has a `$length`, which no getter can hide.

function arrayIteratorNext() {
  const yieldsKeys = this.$yieldsKeys;
  if (yieldsKeys === undefined) $throwNoArrayIterator(this);
  const array = this.$array;
  const index = this.$index;
  let value;
  const done = index < 0 || index >= (array.$length ?? %ToLength(array.length));
  // This throws if the typed array is empty because its buffer is gone.
  if (done && index >= 0 && array.$length === 0) $typedArrayLength(array);
  this.$index = done ? -1 : index + 1;
  if (!done) value = !yieldsKeys ? array[index] : this.$yieldsValues ? [index, array[index]] : index;
  return { value, done };
}

function mapIteratorNext() {
  const value = $stepMapIterator(this, $end);
  const done = value === $end;
  return { value: done ? undefined : value, done };
}

function setIteratorNext() {
  const value = $stepSetIterator(this, $end);
  const done = value === $end;
  return { value: done ? undefined : value, done };
}

function stringIteratorNext() {
  const value = $stepStringIterator(this);
  return { value, done: value === undefined };
}

// The methods of maps and sets that call back into the program. See array.js.

function mapForEach(callback, receiver) {
  const iterator = $iterateMap(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let key; (key = $stepMapIterator(iterator, $end)) !== $end; ) {
    %Call(callback, receiver, $currentValue(iterator), key, this);
  }
}

function setForEach(callback, receiver) {
  const iterator = $iterateSet(this);
  if (!%IsCallable(callback)) $throwNotCallable(callback);
  for (let key; (key = $stepSetIterator(iterator, $end)) !== $end; ) %Call(callback, receiver, key, key, this);
}

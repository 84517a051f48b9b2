// Sorts a packed array that the program cannot reach, and returns it or another with its items.
//
// A stable merge sort of natural runs. Below 64 items it calls the comparator exactly as V8 does,
// so even a comparator that contradicts itself gives the order that people have seen.

function $mergeSort(items, compare) {
  const length = items.length;
  const ends = [];
  let runs = 0;
  for (let start = 0; start < length; ) {
    let end = start + 1;
    if (end < length) {
      const descending = +compare(items[end], items[start]) < 0;
      end++;
      while (end < length && +compare(items[end], items[end - 1]) < 0 === descending) end++;
      for (let low = start, high = end - 1; descending && low < high; low++, high--) {
        const item = items[low];
        items[low] = items[high];
        items[high] = item;
      }
    }
    // Binary insertion lengthens a short run.
    const wanted = length < 64 || start + 8 > length ? length : start + 8;
    for (; end < wanted; end++) {
      const item = items[end];
      let low = start;
      for (let high = end; low < high; ) {
        const middle = (low + high) >> 1;
        if (+compare(item, items[middle]) < 0) high = middle;
        else low = middle + 1;
      }
      for (let index = end; index > low; index--) items[index] = items[index - 1];
      items[low] = item;
    }
    %DefineKeyed(ends, runs++, end);
    start = end;
  }

  let merged = runs > 1 ? $copyArray(items) : items;
  while (runs > 1) {
    let next = 0;
    for (let run = 0; run < runs; run += 2) {
      const middle = ends[run];
      const end = run + 1 < runs ? ends[run + 1] : middle;
      let left = next;
      let right = middle;
      while (left < middle && right < end) {
        merged[next++] = +compare(items[right], items[left]) < 0 ? items[right++] : items[left++];
      }
      while (left < middle) merged[next++] = items[left++];
      while (right < end) merged[next++] = items[right++];
      ends[run >> 1] = end;
    }
    runs = (runs + 1) >> 1;
    const spare = items;
    items = merged;
    merged = spare;
  }
  return items;
}

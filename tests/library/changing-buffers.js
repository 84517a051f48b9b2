function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name);
  }
}

// The length and the elements' address are read again after a call that changes them.
function sumWhile(array, disturb) {
  let sum = 0;
  for (let i = 0; i < array.length; i++) {
    array[i] += 1;
    disturb(i);
    sum += array[i] ?? 1000;
  }
  return sum;
}
const buffer = new ArrayBuffer(8, { maxByteLength: 4096 });
const tracking = new Uint16Array(buffer);
const fixed = new Uint16Array(buffer, 2, 2);
const view = new DataView(buffer, 1);
console.log(sumWhile(tracking, () => {}), sumWhile(tracking, () => {}));
console.log(sumWhile(tracking, (i) => i < 20 && buffer.resize(buffer.byteLength + 6)), fixed, view.byteLength);
console.log(sumWhile(tracking, (i) => i === 3 && buffer.resize(5)), tracking, fixed.length, fixed.byteOffset);
attempt(() => [...fixed]);
attempt(() => fixed.fill(1));
buffer.resize(8);
console.log(fixed, tracking.subarray(1).length, view.getUint8(6), buffer.resizable, buffer.maxByteLength);
attempt(() => tracking.fill({ valueOf: () => (buffer.resize(4), 9) }));
attempt(() => buffer.resize(5000));
attempt(() => new ArrayBuffer(1).resize(1));

const moved = new Uint16Array([1, 2, 3]);
let copy;
console.log(sumWhile(moved, (i) => i === 1 && (copy = structuredClone(moved.buffer, { transfer: [moved.buffer] }))));
console.log(moved.length, moved[0], moved.buffer.byteLength, new Uint16Array(copy));
attempt(() => moved.slice());
attempt(() => new DataView(moved.buffer));
attempt(() => moved.buffer.slice());

const numbers = [-1, 256.5, 1.5, NaN, 2 ** 32 + 5];
for (const Type of [Int8Array, Uint8ClampedArray, Uint16Array, Int32Array, Uint32Array, Float32Array]) console.log(new Type(numbers));
const floats = Float64Array.of(3, NaN, -0, 0, -1);
console.log(floats.toSorted(), floats.toReversed(), floats.includes(NaN), floats.indexOf(0), floats.with(1, 9).sort((a, b) => b - a).join());
const bytes = Uint8Array.from(new Set([1, 2, 3, 4, 5, 6, 7, 8]), (x) => x * 2);
const window = bytes.subarray(2, 6);
window.fill(9, 1, 3);
bytes.set(bytes.subarray(0, 3), 1);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 2), 0);
console.log(bytes, window.byteOffset, window.slice(1), bytes.map((x) => x * 100), bytes.filter((x) => x > 9), bytes.reduce((a, b) => a + b));
console.log([...bytes.copyWithin(0, 6).entries()][1], bytes.buffer.slice(-2), Object.prototype.toString.call(bytes));
const view = new DataView(new ArrayBuffer(12), 4);
view.setFloat64(0, Math.PI);
view.setInt16(6, -2, true);
console.log(view.getUint32(0).toString(16), view.getInt8(6), view.getUint16(6), view.getFloat32(0, true), view.buffer);
for (const attempt of [() => new Int32Array(-1), () => new Int32Array(new ArrayBuffer(3)), () => bytes.set([1], 8), () => view.getInt32(5), () => Uint8Array(1)]) {
  try { attempt(); } catch (error) { console.log(String(error)); }
}
try {
  new Int8Array(new ArrayBuffer(2), -1);
} catch (error) {
  console.log(error.message);
}

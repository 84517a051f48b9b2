const values = [0, -0, 0.5, 1.5, 2.5, -2.5, 1.005, 0.000001234, 1e-7, 123.456, 999.9995, 1e21, 5e-324, 2 ** 53, NaN, -Infinity];
for (const x of values) {
  console.log(x, x.toFixed(), x.toFixed(3), x.toPrecision(1), x.toPrecision(7), x.toExponential(), x.toExponential(2), x.toLocaleString("en-US"));
}
for (const x of [255, -255.5, 0.1, 1 / 3, 2 ** 60, 0.999999999999999]) console.log(x.toString(2), x.toString(16), x.toString(36));
console.log((1234567.891).toLocaleString("en-US", { maximumFractionDigits: 0 }), (5).toLocaleString("en-US", { minimumFractionDigits: 2 }));
console.log((0.1).toFixed(30), (1e20).toFixed(2), (-1e-10).toFixed(2));
for (const text of ["", " 12 ", "1e3", "1e", ".5", "5.", ".", "-0", "+1", "0x1F", "-0x1", "0b11", "0o8", "Infinity", "inf", "1_0", "12px", "\ufeff1\u2028", "9007199254740993"]) {
  console.log(JSON.stringify(text), Number(text), parseFloat(text), parseInt(text), parseInt(text, 2), parseInt(text.slice(0, 9), 36));
}
for (const x of [0.5, -0.5, 0.49999999999999994, -1.5, 2 ** 52 + 1, -0]) console.log(Math.round(x), Math.sign(x), Math.trunc(x), Math.fround(x), Math.clz32(x));
console.log(Math.max(), Math.min(0, -0), Math.max(-0, 0), Math.max(1, NaN, 3), Math.hypot(3, 4, 12), Math.hypot(NaN, Infinity), Math.imul(2 ** 31, -3));
console.log(Math.pow(1, Infinity), Math.cbrt(27), Math.log2(8), Math.log10(1000), Math.sin(1), Math.exp(1), Math.atan2(1, 2));
for (const attempt of [() => (1).toFixed(101), () => (1).toString(1), () => (1).toPrecision(0), () => Number.prototype.valueOf.call("1")]) {
  try { attempt(); } catch (error) { console.log(String(error)); }
}

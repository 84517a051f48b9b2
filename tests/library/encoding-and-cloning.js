function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

const bytes = new TextEncoder().encode("aé€😀\ud800");
console.log(bytes, new TextDecoder().decode(bytes.subarray(1)), new TextEncoder().encodeInto("a€😀", new Uint8Array(6)));
const stream = new TextDecoder();
console.log([0xef, 0xbb, 0xbf, ...bytes].map((byte) => stream.decode(Uint8Array.of(byte), { stream: true })).join("|"));
attempt(() => new TextDecoder().decode(Uint8Array.of(0x61, 0xff, 0xe2, 0x82)));
attempt(() => new TextDecoder("utf8", { fatal: true }).decode(Uint8Array.of(0xff)));
attempt(() => new TextDecoder("UTF-16LE").decode(new DataView(Uint16Array.of(0xfeff, 0xd83d, 0xde00).buffer)));
attempt(() => new TextDecoder("latin1").decode(Uint8Array.of(0xe9).buffer));
attempt(() => new TextDecoder("no such thing"));
attempt(() => new TextDecoder().decode("text"));
for (const text of ["aGk=", " a Gk\n", "aGk==", "a", "a$==", "YQ=", "YR=="]) attempt(() => atob(text));
attempt(() => btoa("\xff\0hi"));
attempt(() => btoa("€"));

class Point {
  x = 1;
}
const shared = { n: -0 };
const original = {
  point: new Point(),
  list: [shared, , shared],
  map: new Map([[shared, new Set([new Date(0)])]]),
  pattern: /a/gi,
  words: new Uint16Array([1, 2, 3]).subarray(1),
  get computed() {
    return Object("boxed");
  },
};
original.self = original;
const clone = structuredClone(original);
console.log(clone, clone.list[0] === clone.list[2], clone.list[0] === shared, clone.words.byteOffset);
const error = structuredClone(new RangeError("far", { cause: 1 }));
console.log(error instanceof RangeError, error.message, error.cause);
for (const value of [() => {}, Symbol(), new WeakMap(), Promise.resolve()]) attempt(() => structuredClone({ value }));

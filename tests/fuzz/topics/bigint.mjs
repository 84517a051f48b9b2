// BigInts, mostly in `m` and `n`. Products and shifts are cut to size, so that no loop makes them huge.

const OPERANDS = [
  ..."m n m n m n 0n 1n (-1n) 7n 4294967296n 9223372036854775807n (-9223372036854775808n) (3n**50n)".split(
    " ",
  ),
  "BigInt(@e | 0)",
  "(BigInt(@v | 0) << 32n)",
  "(@c ? m : @v)",
];
/** Each template with every operand as its `@N`. */
const withEach = (...templates) =>
  templates.flatMap((template) => OPERANDS.map((operand) => template.replace("@N", operand)));

export const BIGINT = {
  locals: ["let m = BigInt(a | 0), n = BigInt(b | 0) * 4294967297n;"],
  shown: ["longs"],
  e: withEach("Number(m + @N)", "Number(@N % n)", "Number(BigInt.asIntN(8, @N))", "(typeof (@N - n)).length"),
  c: withEach("(m < @N)", "(@N >= n)", "(n === @N)", "(@N == @e)", "(@N > @e)", "(!@N)", "(@v !== @N)"),
  S: withEach("String(@N ^ m)", "(@N + @s)"),
  statements: withEach(
    "m += @N;",
    "n = @N - n;",
    "m = (m * @N) % 1000000007n;",
    "n = BigInt.asUintN(64, n * @N);",
    "n /= @N;",
    "m = (m & @N) | (n >> 3n);",
    "m = BigInt.asIntN(70, -@N << (n & 63n));",
    "n = ~@N + m++;",
    "longs[@i] = @N;",
    "m = longs[@e & 1] ^ @N;",
    "note([m, n, @N]);",
    "if (@c) @v = @N;",
  ),
  nests: ["for (let i = 0, k = m; i < 3; i++, k--) { n += k; @b}"],
};

// Reads values back from the way a report prints them.
export const SMI_MAX = 2 ** 30 - 1;

/** `undefined` for what is no number. */
export function numberIn(text) {
  return /^(-?(\d[\d.e+-]*|Infinity)|NaN)$/.test(text) ? Number(text) : undefined;
}

export const show = (number) => (Object.is(number, -0) ? "-0" : String(number));
export const isInt32 = (number) => Object.is(number | 0, number);

export const fitsIn64Bits = (bigint) => BigInt.asIntN(64, bigint) === bigint;

export function typeIn(text) {
  if (numberIn(text) !== undefined) return "number";
  if (/^(-?\d+n$|a BigInt of)/.test(text)) return "bigint";
  if (/^('|a string of)/.test(text)) return "string";
  if (/^(true|false)$/.test(text)) return "boolean";
  if (/^(null|undefined)$/.test(text)) return text;
  if (/^(Symbol\(|#)/.test(text)) return "symbol";
  if (text.startsWith("(")) return "internal";
  return text.startsWith("[Function") ? "function" : "object";
}

/** Whether an operand of a guard is of one of the report's `ValueKind`s. */
export function isOfKind({ value, word, internalized }, kind) {
  const [number, type] = [numberIn(value), typeIn(value)];
  switch (kind) {
    case "smi":
      return isInt32(number) && number >= ~SMI_MAX && number <= SMI_MAX && (word ?? 0) % 2 === 0;
    case "heap-object":
      return !isOfKind({ value, word }, "smi");
    case "int32":
      return isInt32(number);
    case "uint32":
      return Object.is(number >>> 0, number);
    case "bigint64":
      return value.endsWith("n") && type === "bigint" && fitsIn64Bits(BigInt(value.slice(0, -1)));
    case "internalized-string":
      return type === "string" && internalized;
    case "object":
      return type === "object" || type === "function";
    default:
      return type === kind;
  }
}

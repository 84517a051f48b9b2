// Did the values really fail the stated condition, and do the words say the same?
import { fitsIn64Bits, isInt32, isOfKind, numberIn, SMI_MAX, show, typeIn } from "./values.mjs";

const KIND_WORDS = {
  smi: "a small integer",
  "heap-object": "other than a small integer",
  int32: "a signed 32-bit integer",
  uint32: "an unsigned 32-bit integer",
  bigint: "a BigInt",
  bigint64: "a BigInt that fits in 64 bits",
  "internalized-string": "an internalized string",
};

const OPERATORS = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  remainder: (a, b) => a % b,
};

/** By reason: what the words bet on, and the results that break that. */
const RESULTS = {
  overflow: ["fits in a 32-bit integer", (result) => Number.isInteger(result) && result !== (result | 0)],
  "minus zero": ["never -0", (result) => Object.is(result, -0)],
  "lost precision": ["a whole number", (result) => Number.isFinite(result) && !Number.isInteger(result)],
  "division by zero": ["the divisor is not 0", (_, divisor) => divisor === 0],
};

const CONDITIONS = {
  "one-of"({ kinds }, { operands: [operand] }, { bet, fact }, expect) {
    for (const kind of kinds) {
      expect(bet.includes(KIND_WORDS[kind] ?? kind), `the words leave out ${kind}`);
      expect(operand.value === null || !isOfKind(operand, kind), `${operand.value} is of the kind ${kind}`);
    }
    const number = numberIn(operand.value);
    const [, end, limit] = fact.match(/the (largest|smallest) (?:Smi|such integer) is (-?\d+)/) ?? [];
    if (end) {
      const isEdge = (step) => [0, step].map((by) => isOfKind({ value: `${+limit + by}` }, kinds[0])).join();
      expect(isEdge(end === "largest" ? 1 : -1) === "true,false", `${limit} is not the ${end}`);
      expect(end === "largest" ? number > limit : number < limit, `${number} is within the limit`);
    }
    expect(!fact.includes("not a whole number") || !Number.isInteger(number), `${number} is whole`);
    expect(
      !fact.includes("would fit") || isOfKind({ value: operand.value }, "smi"),
      `${number} would not fit`,
    );
  },

  same({ word }, { operands: [operand] }, _, expect) {
    expect(operand.word !== word, "the value is the expected one");
  },

  "closure-of"(_, { operands: [operand] }, __, expect) {
    expect(operand.value === null || typeIn(operand.value) === "function", "the value is no closure at all");
  },

  "integer-result"({ operator }, { operands, reason }, { bet, fact }, expect) {
    const [words, fails] = RESULTS[reason];
    expect(bet.includes(words), `the bet is not that of ${reason}`);
    const [left, right] = operands.map(({ value }) => numberIn(value));
    if (left === undefined || right === undefined) return;
    const result = OPERATORS[operator](left, right);
    expect(isInt32(left + 0) && isInt32(right + 0), "the operands are no integers");
    expect(fails(result, right), `${operator} gives ${show(result)}, which is no case of ${reason}`);
    expect(fact.includes(` ${show(result)}.`), `the words do not give the result ${show(result)}`);
  },

  "bigint-result"(_, { operands, reason }, { bet }, expect) {
    const [left, right] = operands.map(({ value }) =>
      /^-?\d+n$/.test(value) ? BigInt(value.slice(0, -1)) : null,
    );
    if (left === null || right === null) return;
    expect(
      reason !== "division by zero" || (right === 0n && bet.includes("not 0n")),
      "the divisor is not 0n",
    );
    const canOverflow = [left + right, left - right, left * right].some((result) => !fitsIn64Bits(result));
    expect(reason !== "overflow" || (canOverflow && bet.includes("64 bits")), "no result needs over 64 bits");
  },

  below({ limit }, { operands }, { why, fact }, expect) {
    const [index, end] = operands.map(({ value }) => numberIn(value));
    expect(!(index >= 0 && index < end), `${index} is inside ${end}`);
    expect(
      !/seen only (?!indices within bounds)/.test(why),
      "shapes and callees are no reason to expect an index in bounds",
    );
    const length = Number(fact.match(/the length (\d+)/)?.[1] ?? Number.NaN);
    expect(Number.isNaN(length) || length === end - (limit === "past-the-end"), "the length is another");
    expect(limit !== "largest-smi" || end === SMI_MAX, "the limit is not the largest Smi");
  },

  "has-element"(_, { operands: [array, index] }, __, expect) {
    // Only the start of an array is shown, and only a flat one is easy to take apart.
    const [, items] = array?.value?.match(/^\[ ([^[{':]*) \]$/) ?? [];
    const slots = items
      ?.split(", ")
      .flatMap((item) => Array(Number(item.match(/^<(\d+)/)?.[1] ?? 1)).fill(item));
    expect(/^(<|…)/.test(slots?.[index.value] ?? "<"), "the element is there");
  },

  unreached(_, { reason }, __, expect) {
    expect(reason.startsWith("Insufficient type feedback"), "the code had run");
  },
};

export function checkFailure(deopt, { condition }, expect) {
  const [assumption, fact = ""] = deopt.explanation.split(" This time ");
  const [why, bet = ""] = assumption.split(" bets that ");
  CONDITIONS[condition.kind]?.(condition, deopt, { why, bet, fact }, expect);

  const offender = deopt.offendingValue;
  if (["one-of", "same", "closure-of", "below"].includes(condition.kind)) {
    expect(offender === deopt.operands[0].value, `the offending value ${offender} was not tested`);
    expect(offender === null || fact.includes(offender), `the words do not show ${offender}`);
  }
  const rows = deopt.frames.at(-1).values;
  for (const { name, slot, value } of deopt.operands.filter(({ slot }) => slot !== null)) {
    const row = rows.find((row) => row.slot === slot);
    expect(row?.value === value, `${name} was ${row?.value} in the rebuilt frame, not ${value}`);
  }
}

const isArithmetic = ({ condition }) => condition.kind === "integer-result";
const testsKinds = ({ condition }) => condition.kind === "one-of";

/** For each remedy, the guards that it does away with. */
const CURES = {
  "include-code": ({ condition }) => condition.kind === "unreached",
  "no-guards": ({ condition }) => condition.kind !== "unreached",
  "not-before-loop": ({ hoisted, reason }, deopt) => hoisted && reason === deopt.reason,
  float64: isArithmetic,
  "any-result": isArithmetic,
  "any-number": ({ reason, hoisted }) => reason === "not a Smi" && !hoisted,
  "any-bigint": ({ reason }) => ["overflow", "not a BigInt64"].includes(reason),
  oddballs: (point) => testsKinds(point) && !point.hoisted && !point.condition.kinds.includes("boolean"),
  "any-value": testsKinds,
  megamorphic: ({ reason }) => reason === "wrong map",
  "any-key": ({ reason }) => reason === "wrong name",
  "out-of-bounds": ({ condition }) => ["length", "capacity"].includes(condition.limit),
  holes: ({ condition }) => condition.kind === "has-element",
  "any-closure": ({ condition }) => condition.kind === "same",
  "real-call": ({ condition }) => ["same", "closure-of"].includes(condition.kind),
};

export function checkRemedy(report, deopt, { site }, expect) {
  if (deopt.successor === null) return;
  const successor = report.compilations[deopt.successor];
  expect(deopt.explanation.includes(`as compilation ${successor.id},`), "the words name another successor");
  const isHere = (point) => point.condition && isSameSite(point.site, site);
  const kept = successor.points.find((point) => isHere(point) && CURES[deopt.remedy]?.(point, deopt));
  expect(!kept, `the remedy is ${deopt.remedy}, but the next code still has a guard "${kept?.reason}"`);
}

export const isSameSite = (a, b) => a.functionId === b.functionId && a.offset === b.offset;

// `node:assert`.

function exports() {
  const LONGEST_ON_ONE_LINE = 12;
  const MOST_COMPARED_LINES = 1000;
  const layOut = (value) => $inspect(value, { compact: false, sorted: true, depth: 1000, breakLength: Infinity });
  const isObject = (value) => typeof value === "object" && value !== null;

  class AssertionError extends Error {
    constructor({ message, actual, expected, operator }) {
      const generatedMessage = message === undefined || message === null;
      super(generatedMessage ? describe(operator, actual, expected) : withDifference(message, operator, actual, expected));
      Object.defineProperty(this, "name", { value: "AssertionError", writable: true, configurable: true });
      this.stack = `${this}${this.stack.slice("Error: ".length + this.message.length)}`;
      Object.assign(this, { generatedMessage, code: "ERR_ASSERTION", actual, expected, operator });
    }

    toString() {
      return `AssertionError [ERR_ASSERTION]: ${this.message}`;
    }
  }

  function describe(operator, actual, expected) {
    const [left, right] = [layOut(actual), layOut(expected)];
    const after = (text) => `${text.includes("\n") || text.length > 5 ? "\n\n" : " "}${text}`;
    switch (operator) {
      case "strictEqual":
      case "deepStrictEqual":
        return describeDifference(operator, actual, expected, left, right);
      case "notStrictEqual":
        if (%IsReceiver(actual)) return `Expected "actual" not to be reference-equal to "expected":${after(left)}`;
        return `Expected "actual" to be strictly unequal to:${after(left)}`;
      case "notDeepStrictEqual":
        return `Expected "actual" not to be strictly deep-equal to:${after(left)}${left.includes("\n") ? "\n" : ""}`;
      case "deepEqual":
        return `Expected values to be loosely deep-equal:\n\n${left}\n\nshould loosely deep-equal\n\n${right}`;
      case "notDeepEqual":
        return `Expected "actual" not to be loosely deep-equal to:\n\n${left}`;
      default:
        return `${left} ${operator} ${right}`;
    }
  }

  // A message of the program's own takes the place of the heading.
  function withDifference(message, operator, actual, expected) {
    if (operator !== "strictEqual" && operator !== "deepStrictEqual") return String(message);
    const generated = describe(operator, actual, expected);
    return `${message}${generated.slice(generated.indexOf("\n"))}`;
  }

  function describeDifference(operator, actual, expected, left, right) {
    const areObjects = isObject(actual) && isObject(expected);
    if (left === right) {
      const shared = operator === "strictEqual" ? "have same structure but are" : "identical but";
      return `Values ${shared} not reference-equal:\n\n${left}\n`;
    }
    let heading = `Expected values to be strictly ${operator === "strictEqual" ? "equal" : "deep-equal"}:`;
    if (operator === "strictEqual" && areObjects) heading = 'Expected "actual" to be reference-equal to "expected":';
    const isShort = left.length + right.length <= LONGEST_ON_ONE_LINE && !isObject(actual) && !isObject(expected);
    if (isShort && (actual !== 0 || expected !== 0)) return `${heading}\n\n${left} !== ${right}\n`;
    return `${heading}\n+ actual - expected\n\n${markLines(left.split("\n"), right.split("\n")).join("\n")}`;
  }

  // Lines in the same place are compared, whatever comma ends them.
  function markLines(left, right) {
    const [marked, removed] = [[], []];
    const bare = (line) => (line?.endsWith(",") ? line.slice(0, -1) : line);
    const ending = [];
    while (left.length > 0 && right.length > 0 && left.at(-1) === right.at(-1)) {
      ending.unshift(`  ${left.pop()}`);
      right.pop();
    }
    for (let index = 0; index < Math.min(Math.max(left.length, right.length), MOST_COMPARED_LINES); index++) {
      if (bare(left[index]) === bare(right[index])) {
        marked.push(...removed.splice(0), `  ${left[index].length > right[index].length ? left[index] : right[index]}`);
        continue;
      }
      if (index < left.length) marked.push(`+ ${left[index]}`);
      if (index < right.length) removed.push(`- ${right[index]}`);
    }
    return [...marked, ...removed, ...ending];
  }

  function fail(message, actual, expected, operator, fallback) {
    if (message instanceof Error) throw message;
    const error = new AssertionError({ message: message ?? fallback, actual, expected, operator });
    error.generatedMessage = message === undefined;
    throw error;
  }

  function comparison(name, operator, holds) {
    const method = {
      [name](actual, expected, message) {
        if (!holds(actual, expected)) fail(message, actual, expected, operator);
      },
    };
    return method[name];
  }

  function ok(value, message) {
    if (value) return;
    fail(message, value, true, "==", `The expression evaluated to a falsy value:\n\n  ${$textOfCall()}\n`);
  }

  function matching(operator, wanted) {
    return (text, pattern, message) => {
      if (typeof text === "string" && (pattern.exec(text) !== null) === wanted) return;
      const complaint = wanted ? "did not match" : "was expected to not match";
      const fallback = `The input ${complaint} the regular expression ${pattern}. Input:\n\n${$inspect(text)}\n`;
      fail(message, text, pattern, operator, fallback);
    };
  }

  // Why the error is not the expected one, or undefined if it is.
  function objection(error, expected) {
    if ($kindOf(expected) === "RegExp") {
      if (expected.test(String(error))) return undefined;
      return `The input did not match the regular expression ${expected}. Input:\n\n${$inspect(String(error))}\n`;
    }
    if (typeof expected === "function") {
      if (expected.prototype !== undefined && error instanceof expected) return undefined;
      if (Error.isPrototypeOf(expected) || expected === Error) {
        const received = `"${error?.constructor?.name ?? $inspect(error)}"`;
        const detail = error?.message ? `\n\nError message:\n\n${error.message}` : "";
        return `The error is expected to be an instance of "${expected.name}". Received ${received}${detail}`;
      }
      const answer = %Call(expected, {}, error);
      if (answer === true) return undefined;
      return `The validation function is expected to return "true". Received ${$inspect(answer)}`;
    }
    const keys = [...Object.keys(expected), ...(expected instanceof Error ? ["name", "message"] : [])];
    const fits = (key) =>
      typeof error?.[key] === "string" && $kindOf(expected[key]) === "RegExp"
        ? expected[key].test(error[key])
        : isObject(error) && key in error && $isDeepEqual(error[key], expected[key], true);
    if (keys.every(fits)) return undefined;
    const pick = (source) => Object.fromEntries(keys.map((key) => [key, source?.[key]]));
    return describe("deepStrictEqual", pick(error), pick(expected));
  }

  // `thrown` is a list of the error, or an empty one.
  function expectError(operator, thrown, expected, message) {
    if (typeof expected === "string") [expected, message] = [undefined, expected];
    if (thrown.length === 0) {
      const details = `${expected?.name ? ` (${expected.name})` : ""}${message ? `: ${message}` : "."}`;
      const what = operator === "throws" ? "exception" : "rejection";
      fail(`Missing expected ${what}${details}`, undefined, expected, operator);
    }
    const fallback = expected === undefined ? undefined : objection(thrown[0], expected);
    if (fallback !== undefined) fail(message, thrown[0], expected, operator, fallback);
  }

  function expectNoError(operator, thrown, expected, message) {
    if (thrown.length === 0) return;
    if (typeof expected === "string") [expected, message] = [undefined, expected];
    if (expected !== undefined && objection(thrown[0], expected) !== undefined) throw thrown[0];
    const what = `${operator === "doesNotThrow" ? "exception" : "rejection"}${message ? `: ${message}` : "."}`;
    fail(`Got unwanted ${what}\nActual message: "${thrown[0]?.message}"`, thrown[0], expected, operator);
  }

  function thrownBy(action) {
    if (!%IsCallable(action)) $throwInvalidArgument("fn", "of type function", action);
    try {
      action();
      return [];
    } catch (error) {
      return [error];
    }
  }

  async function rejectionOf(action) {
    const promise = %IsCallable(action) ? action() : action;
    try {
      await promise;
      return [];
    } catch (error) {
      return [error];
    }
  }

  const isLooselyEqual = (left, right) => left == right || (left !== left && right !== right);
  const methods = {
    AssertionError,
    ok,
    fail: (message) => fail(message, undefined, undefined, "fail", "Failed"),
    equal: comparison("equal", "==", isLooselyEqual),
    notEqual: comparison("notEqual", "!=", (left, right) => !isLooselyEqual(left, right)),
    match: matching("match", true),
    doesNotMatch: matching("doesNotMatch", false),
    throws: (action, ...rest) => expectError("throws", thrownBy(action), ...rest),
    doesNotThrow: (action, ...rest) => expectNoError("doesNotThrow", thrownBy(action), ...rest),
    rejects: async (action, ...rest) => expectError("rejects", await rejectionOf(action), ...rest),
    doesNotReject: async (action, ...rest) => expectNoError("doesNotReject", await rejectionOf(action), ...rest),
    ifError(value) {
      if (value === undefined || value === null) return;
      const shown = typeof value.message === "string" ? value.message : $inspect(value);
      fail(`ifError got unwanted exception: ${shown}`, value, null, "ifError");
    },
  };
  for (const [name, negated, holds] of [
    ["strictEqual", "notStrictEqual", Object.is],
    ["deepEqual", "notDeepEqual", (left, right) => $isDeepEqual(left, right, false)],
    ["deepStrictEqual", "notDeepStrictEqual", (left, right) => $isDeepEqual(left, right, true)],
  ]) {
    methods[name] = comparison(name, name, holds);
    methods[negated] = comparison(negated, negated, (left, right) => !holds(left, right));
  }
  const strict = Object.assign((...values) => ok(...values), methods, {
    equal: methods.strictEqual,
    notEqual: methods.notStrictEqual,
    deepEqual: methods.deepStrictEqual,
    notDeepEqual: methods.notDeepStrictEqual,
  });
  strict.strict = strict;
  return Object.assign(ok, methods, { strict });
}

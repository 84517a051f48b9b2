// Are the accepted shapes all that the code accepts, and does the actual one differ as stated?
import { isOfKind } from "./values.mjs";

const placeOf = ({ file, line, column, endLine, endColumn }) =>
  [file, line, column, endLine, endColumn].join();
const sorted = (items) => [...new Set(items)].sort().join();

/** Every guard, fired or not, against the `cmp` instructions of its expression. */
export function checkAcceptedShapes(report, { asm, points, inlined, functionId }, expect) {
  const compared = new Map();
  for (const { text, comment, range } of asm) {
    const [, shape] = (text.startsWith("cmp") && comment?.match(/shape#(\d+)/)) || [];
    if (shape && range)
      compared.set(placeOf(range), [...(compared.get(placeOf(range)) ?? []), Number(shape)]);
  }
  const guards = points.filter(
    ({ condition }) => condition?.kind === "one-of" && condition.shapes.length > 0,
  );
  const functions = [functionId, ...inlined.map((call) => call.functionId)];
  // That keeps tests whose outcome is known.
  const checksTypes = asm.some(({ text }) => text.includes("AssertType"));
  for (const guard of asm.length > 0 ? guards : []) {
    const { id, site, condition } = guard;
    // An expression of a built-in has its caller's place, and a function that is inlined twice has two tests.
    const isOnlyCopy = functions.indexOf(site.functionId) === functions.lastIndexOf(site.functionId);
    if (report.functions[site.functionId].range.file === null || !isOnlyCopy) continue;
    const inCode = compared.get(placeOf(guard)) ?? [];
    // A pattern such as `...rest` is several accesses, and one of them may have tests but no guard of its shapes.
    const isAlone = points.every(
      (other) => placeOf(other) !== placeOf(guard) || other.site.offset === site.offset,
    );
    // A store also tests the shape of its value, and code for a nested loop has two copies of an expression.
    const accepted = guards
      .filter(
        (other) => other === guard || (placeOf(other) === placeOf(guard) && other.reason === "wrong map"),
      )
      .flatMap((each) => each.condition.shapes);
    expect(
      condition.shapes.every((id) => inCode.includes(id)) &&
        (!isAlone || checksTypes || sorted(inCode) === sorted(accepted)),
      `point ${id} is said to accept the shapes ${condition.shapes}, but the x86 tests for ${inCode}`,
    );
  }
}

const lacking = (shape, other) => shape.properties.filter((name) => !other.properties.includes(name));
const haveSameOrder = (a, b) => a.properties.join() === b.properties.join();

/** Whether the step that added the field is for small integers. */
function heldSmis(shape, field, find) {
  if (!shape.transition?.startsWith(`add ${field},`))
    return shape.parent !== null && heldSmis(find(shape.parent), field, find);
  return shape.transition.endsWith("for small integers");
}

const widens = (narrow, wide, fields, find) =>
  narrow.deprecated &&
  haveSameOrder(narrow, wide) &&
  fields.length > 0 &&
  fields.every((field) => heldSmis(narrow, field, find));

const DIFFERENCES = {
  dictionary: (expected, actual) => actual.dictionary !== expected.dictionary,
  elements: (expected, actual) => expected.elements === null || expected.elements !== actual.elements,
  "extra-properties": (expected, actual, names) =>
    lacking(actual, expected).join() === names.join() && lacking(expected, actual).length === 0,
  "missing-properties": (expected, actual, names) =>
    lacking(expected, actual).join() === names.join() && lacking(actual, expected).length === 0,
  "other-properties": (expected, actual, names) =>
    lacking(actual, expected).join() === names.join() && lacking(expected, actual).length > 0,
  order: (expected, actual) =>
    sorted(expected.properties) === sorted(actual.properties) && !haveSameOrder(expected, actual),
  attributes: haveSameOrder,
  size: haveSameOrder,
  remade: (expected, actual) => haveSameOrder(expected, actual) && (expected.deprecated || actual.deprecated),
  "widened-fields": (expected, actual, names, find) => widens(expected, actual, names, find),
  "outdated-fields": (expected, actual, names, find) => widens(actual, expected, names, find),
};

/** Whether a block starts between the guard and the code that converts arrays of the actual shape. */
function isConvertedEarlier({ compilations }, { compilation, actualShape }, guard) {
  const earlier = compilations[compilation].asm.filter(({ pc }) => pc < guard.pc);
  const testsIt = ({ comment, range }) =>
    comment?.includes(`shape#${actualShape} `) && range && placeOf(range) === placeOf(guard);
  const test = earlier.findLastIndex(testsIt);
  return test >= 0 && earlier.slice(test + 1).some(({ label }) => label?.startsWith("b"));
}

export function checkShapes(report, deopt, point, expect) {
  const { expectedShapes, actualShape, shapeDifference, explanation, operands } = deopt;
  const accepted = point.condition.shapes ?? [];
  expect(sorted(expectedShapes) === sorted(accepted), "the expected shapes are not those of the guard");
  const named = [...explanation.matchAll(/shape #(\d+)/g)].map(([, id]) => Number(id));
  expect(sorted(named) === sorted([...accepted, actualShape ?? []].flat()), "the words name other shapes");
  if (accepted.length === 0) return;
  const isExcused = shapeDifference?.kind === "changed-in-loop" && isConvertedEarlier(report, deopt, point);
  expect(accepted.includes(actualShape) === isExcused, "the actual shape is an accepted one");
  if (operands[0].value !== null) {
    expect(isOfKind(operands[0], "object") === (actualShape !== null), "only an object has a shape to show");
  }
  expect((actualShape === null) === (shapeDifference === null), "a shape comes without its difference");
  if (!shapeDifference) return;

  const find = (id) => report.shapes.find((shape) => shape.id === id);
  const { kind, properties } = shapeDifference;
  const [expected, actual] = [shapeDifference.expected, actualShape].map(find);
  expect(accepted.includes(expected.id), "the difference is to a shape that is not accepted");
  expect(kind !== "other", "the words do not say how the shapes differ");
  expect(
    properties.slice(0, 8).every((name) => explanation.includes(`\`${name}\``)),
    "a property is not named",
  );
  // The shape of a single object changes in place, and the report shows it at one moment only.
  const mayHaveChanged = [expected, actual].some(
    ({ parent, properties }) => parent === null && properties.length > 0,
  );
  const differs = DIFFERENCES[kind]?.(expected, actual, properties, find) ?? true;
  expect(differs || mayHaveChanged, `the shapes do not differ in ${kind}`);
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { falsehoods } from "./explanations/index.mjs";
import { Judge } from "./judge.mjs";

const judge = new Judge("dist/pkg");

const provoke = (body, calls, before = "") => `${before}
function f(x, y) { ${body} }
${calls
  .slice(0, -1)
  .map((call) => `f(${call});`)
  .join(" ")}
%OptimizeFunctionOnNextCall(f); f(${calls.at(-1)});
%OptimizeFunctionOnNextCall(f); f(${calls[0]});`;

const SUM = provoke("sum += x;", ["1", "2 ** 30 - 1"], "var sum = 0;");
const PRODUCT = provoke("return x * (x = y);", ["2, 3", "1e5, 2e5"]);
const SHAPES = provoke("return x.a;", ["{ a: 1 }", "{ b: 1, a: 1 }", "{ a: 1, c: 1 }"]);
const PRIMITIVE = provoke("return x.a;", ["{ a: 1 }", "true"]);
const FIELD = provoke("return x.a;", ["{ a: 1, b: 1 }", "(f({ a: 1, b: 1 }), { a: 1, b: 0.5 })"]);
const CHARACTER = provoke("return x.charCodeAt(y);", ["'ab', 0", "'ab', 2"]);
const RECURSION = provoke("return x ? f(x - 1, y) + 1 : y * y;", ["2, 2", "5, 1e5"]);
const INLINED = provoke("return one() + x;", ["1", "0.5"], "function one() { return 1; }");

const reword = (deopt, from, to) =>
  Object.assign(deopt, { explanation: deopt.explanation.replace(from, to) });

/** Each makes a true report false in one way, and must be caught for that. */
const LIES = [
  [SUM, /is of the kind int32/, ({ point }) => point.condition.kinds.fill("int32")],
  [SUM, /is not the largest/, ({ deopt }) => reword(deopt, "is 1073741823", "is 1073741822")],
  [PRODUCT, /no case of overflow/, ({ point }) => Object.assign(point.condition, { operator: "add" })],
  [PRODUCT, /do not give the result/, ({ deopt }) => reword(deopt, "20000000000", "100000")],
  [
    PRODUCT,
    /a row has the value/,
    ({ deopt }) => Object.assign(deopt.frames[0].values.at(-1), { name: "x * (x = y)" }),
  ],
  [
    PRODUCT,
    /in the rebuilt frame/,
    ({ deopt }) => Object.assign(deopt.operands[0], { slot: deopt.operands[1].slot }),
  ],
  [PRODUCT, /still has a guard/, ({ deopt }) => Object.assign(deopt, { remedy: "no-guards" })],
  [
    SHAPES,
    /the x86 tests for/,
    ({ deopt, point }) => [deopt.expectedShapes.shift(), point.condition.shapes.shift()],
  ],
  [
    SHAPES,
    /name other shapes/,
    ({ deopt }) => reword(deopt, new RegExp(`#${deopt.expectedShapes[1]}`, "g"), ""),
  ],
  [SHAPES, /do not differ in order/, ({ deopt }) => Object.assign(deopt.shapeDifference, { kind: "order" })],
  [PRIMITIVE, /only an object has a shape/, ({ deopt }) => Object.assign(deopt, { actualShape: 0 })],
  [FIELD, /a property is not named/, ({ deopt }) => reword(deopt, "`b`", "")],
  [CHARACTER, /is inside/, ({ deopt }) => Object.assign(deopt.operands[1], { value: "3" })],
  [
    CHARACTER,
    /no reason to expect/,
    ({ deopt }) => reword(deopt, "the compiler", "it had seen only `charCodeAt`"),
  ],
  [RECURSION, /did not happen once/, ({ report }) => reword(report.deopts[1], /$/, " It happened once.")],
  [RECURSION, /but the lists have/, ({ report }) => report.deopts.pop()],
  [INLINED, /is inlined into 0/, ({ report }) => report.functions[1].inlinedInto.pop()],
  [
    INLINED,
    /and should be optimized/,
    ({ report }) => Object.assign(report.functions[2], { status: "deoptimized" }),
  ],
];

for (const [source, complaint, lie] of LIES) {
  test(`a false report is caught: ${complaint.source}`, async () => {
    const { report, detail } = await judge.compare(source, {});
    assert.ok(report, detail);
    const [deopt] = report.deopts;
    lie({ report, deopt, point: report.compilations[0].points[deopt.point] });
    assert.match(falsehoods(report, source).join("\n"), complaint);
  });
}

import { expect } from "./fixtures.ts";
import type { Playground } from "./playground.ts";

/** What a lesson's words promise that the page shows. */
export interface Claims {
  prints: string;
  /** The reasons of all the deopts that fire, in order. */
  deopts?: string[];
  mismatch?: true;
  shows?: (string | RegExp)[];
  lacks?: string[];
  timeline?: RegExp;
  /** What the lowered IR holds, or with a `!` in front what it lacks. */
  ir?: string[];
  /** What the dearest finding says, or with `null` that there is none. */
  finding?: RegExp | null;
  /** The least factor by which the experiment is cheaper. */
  gain?: number;
  also?: (playground: Playground) => Promise<void>;
}

export const CLAIMS: Record<string, [lesson: Claims, experiment: Claims]> = {
  "getting-hot": [
    { prints: "898", shows: [/Add.*only small integers/], timeline: /double\s*interpreter\s*x86/ },
    { prints: "8", shows: ["Nothing was optimized"] },
  ],
  "first-guard": [
    { prints: "3\n4", shows: ["not a Smi", "never fired"], ir: ["Int32Add"] },
    { prints: "3\n31", deopts: ["not a Smi"], timeline: /x86.*not a Smi.*interpreter/ },
  ],
  overflow: [
    {
      prints: "6227020800",
      deopts: ["overflow"],
      shows: [/int32[^✓]*product479001600✓/, /int32[^✓]*i13✓/],
    },
    { prints: "1932053504", mismatch: true },
  ],
  "same-bits": [
    {
      prints: "4294967311\n14294967295",
      deopts: ["overflow"],
      shows: [/0xffffffff.*uint32, boxedu4294967295✓/],
    },
    { prints: "4294967311\n9999999999", deopts: ["overflow"], mismatch: true, shows: [/0xffffffff.*u-1✗/] },
  ],
  "safe-uint32": [
    { prints: "2\n255", shows: ["during elsewhere()", "uint32u"], ir: ["as uint32", "!CheckedUint32"] },
    { prints: "2\n255", deopts: ["lost precision"] },
  ],
  truncation: [
    { prints: "-2146532224", shows: [/\bInt32Add/], lacks: ["CheckedInt32Add"] },
    { prints: "2148435072", deopts: ["overflow"] },
  ],
  "shift-mask": [
    { prints: "1024", shows: [/\[0, 31\] = Refine/, "Word32Shl"], lacks: ["Word32And"] },
    { prints: "1024", shows: ["Word32And"] },
  ],
  "minus-zero": [
    { prints: "-Infinity", deopts: ["minus zero"] },
    { prints: "Infinity", mismatch: true },
  ],
  "hidden-classes": [
    {
      prints: "20\n42",
      deopts: ["wrong map"],
      shows: [/Expected.*\{width, height\}.*Actual.*\{height, width\}/],
    },
    { prints: "20\n42" },
  ],
  polymorphism: [
    {
      prints: "cod",
      deopts: ["wrong map"],
      shows: [/Expected.*legs\}.*Expected.*wings\}.*Actual.*fins\}/],
      ir: ["legs}", "wings}"],
    },
    { prints: "cod", shows: [/megamorphic/], ir: ["!CheckMaps"] },
  ],
  "elements-kinds": [
    { prints: "5\nundefined", deopts: ["out of bounds"] },
    { prints: "5\n7", deopts: ["wrong map"], shows: [/Actual.*double/i] },
  ],
  inlining: [
    {
      prints: "12\n9999900000",
      deopts: ["overflow"],
      shows: [/Interpreter: 2 frames.*apply, waiting.*square, resumes/],
      ir: ["Int32Mul", "!= Call"],
    },
    { prints: "12\n4", deopts: ["wrong call target"], shows: ["make a real call"] },
  ],
  "escape-analysis": [
    {
      prints: "10\n500000",
      deopts: ["overflow"],
      shows: [/New object #0.*y400000✓/],
      ir: ["!Allocate"],
    },
    {
      prints: "10\n500000",
      deopts: ["overflow"],
      shows: [/tagged, copiedpoint\{/],
      lacks: ["New object"],
      ir: ["Allocate"],
    },
  ],
  "lazy-deopt": [
    { prints: "20\n30", deopts: ["global changed"], shows: ["· lazy ·", /invalidated on line 3:.*rate/] },
    { prints: "20\n20", mismatch: true },
  ],
  "on-stack-replacement": [
    {
      prints: "4.5",
      deopts: ["Insufficient type feedback"],
      shows: ["average, line 6", "OSR"],
      timeline: /9\d% in x86/,
    },
    { prints: "4.5", shows: ["Nothing was optimized"], timeline: / 0% in x86/ },
  ],
  "deopt-loops": [
    { prints: "42", deopts: ["not a Smi", "not a"], timeline: /compilation 2(?!.*(not a|compilation))/ },
    {
      prints: "42",
      deopts: ["not a String"],
      timeline: /compilation 1(?!.*(not a|compilation))/,
      shows: ["not a String"],
      also: async ({ page, panel }) => {
        await page
          .locator(".track")
          .getByRole("button", { name: /compilation 1/ })
          .click();
        await page.getByRole("tab", { name: "Deopt table" }).click();
        await expect(panel).toContainText("the joined string is not too long");
        await expect(
          panel.getByRole("table", { name: "Deopt points" }).getByRole("row", { name: "eager" }),
        ).toHaveCount(1);
      },
    },
  ],
  "why-speculate": [
    {
      prints: "23092",
      shows: [/In the interpreter .* about \d{3} instructions, and at the end .* about \d\d?\./],
    },
    { prints: "23092", shows: ["Nothing was compiled", /costs \d\d times as much/] },
  ],
  "keep-it-optimized": [{ prints: "30\n42", deopts: ["not a Smi"] }, { prints: "30\n42" }],
  "field-representations": [
    { prints: "0\n2.5", deopts: ["wrong map"], shows: ["level had held only small integers"] },
    { prints: "NaN\n2.5", lacks: ["was invalidated"] },
  ],
  "one-shape": [
    { prints: "Hello, Bob\nHello, Cy true", deopts: ["wrong map"] },
    { prints: "Hello, Bob\nHello, Cy true" },
  ],
  bigint: [
    { prints: "7n\n9223372036854775808n", deopts: ["overflow"], shows: ["64 bits"] },
    { prints: "7n\n9223372036854775808n" },
  ],
  "lose-a-bet": [
    { prints: "4", shows: ["minus zero"] },
    { prints: "-0", deopts: ["minus zero"] },
  ],
  "built-ins": [
    {
      prints: "[ 16, 10000000000, 36 ]",
      deopts: ["overflow"],
      shows: [/Interpreter: 3 frames.*squares, waiting.*map.*square, resumes/],
    },
    { prints: "[ 16, 0.25, 36 ]", deopts: ["wrong map"], shows: ["squares, line 3"] },
  ],
  generators: [
    { prints: "1000000\n1000000000\n1000000000000", deopts: ["overflow"], shows: [/value.*1000000000/] },
    { prints: "100\n1000\n10000", timeline: /powers\s*interpreter\s*x86/ },
  ],
  "async-functions": [
    {
      prints: "22\n2.5",
      deopts: ["not a Smi"],
      shows: ["fee2✓"],
    },
    { prints: "22\n32", timeline: /withFee\s*interpreter\s*x86/ },
  ],
  proxies: [
    { prints: "3", deopts: ["wrong map"], shows: [/Actual.*Proxy/] },
    { prints: "3", shows: ["Generic", "Int32Add"] },
  ],
  modules: [
    {
      prints: "10\n10000000001",
      deopts: ["overflow"],
      shows: ["line 2 of geometry.mjs", "area, waiting on line 4"],
    },
    { prints: "10\n10000000001", deopts: ["not a Smi"], shows: ["area, line 4"] },
  ],
  "constant-fields": [
    {
      prints: "30\n40",
      shows: [/invalidated on line 11/],
      timeline: /invalidated/,
      ir: ["Int32Mul", "!LoadField"],
    },
    { prints: "30\n30", shows: [/invalidated on line 12/] },
  ],
  "allocation-sites": [
    { prints: "doubles before: false\ndoubles after: true", shows: [/invalidated on line 11/] },
    { prints: "doubles before: false\ndoubles after: false", lacks: ["was invalidated"] },
  ],
  "keep-the-assumption": [
    { prints: "18\na square", shows: [/invalidated on line 14/] },
    { prints: "18\na square", lacks: ["was invalidated"] },
  ],
  findings: [
    { prints: "474", deopts: ["not a Smi"], finding: /age >= limit.*line 4/ },
    { prints: "474", finding: null, gain: 2 },
  ],
  "many-shapes": [
    { prints: "179700", finding: /6 shapes.*The cause is on line 4/ },
    { prints: "179700", finding: null, gain: 1.5 },
  ],
  "many-callbacks": [
    { prints: "80000", finding: /step\(n\) calls more than one/ },
    { prints: "80000", finding: null, gain: 2 },
  ],
  dictionaries: [
    { prints: "2100 false", finding: /dictionary.*line 8.*The cause is on line 3/ },
    { prints: "2100 true", finding: null, gain: 2 },
  ],
  "sparse-arrays": [
    { prints: "1200 true", finding: /hash table.*The cause is on line 2/ },
    { prints: "1200 false", finding: null, gain: 2 },
  ],
  "boxed-numbers": [
    { prints: "37 false", finding: /boxes numbers.*line 5/ },
    { prints: "37 true", finding: null, gain: 2 },
  ],
  "out-of-bounds": [
    { prints: "200", deopts: ["out of bounds"], finding: /goes out of bounds/ },
    { prints: "200", finding: null, gain: 1.5 },
  ],
  allocation: [
    { prints: "179700", finding: /allocates objects.*The cause is on line 4/ },
    { prints: "179700", finding: null, gain: 2 },
  ],
  exceptions: [
    { prints: "490", finding: /makes errors.*line 3\s*[5-9]\d%/ },
    { prints: "490", finding: null, gain: 2 },
  ],
  "never-settling": [
    { prints: "1", finding: /run lost its optimized code \d+ times/ },
    { prints: "1", finding: null, gain: 2 },
  ],
  "never-optimized": [
    { prints: "23860200", finding: /makes new code each time/ },
    { prints: "23860200", finding: null, gain: 2 },
  ],
  "make-it-fast": [
    { prints: "9001", finding: /line 13/ },
    { prints: "9001", finding: null, gain: 3 },
  ],
  "changing-kinds": [
    { prints: "total 0.5", deopts: ["Insufficient type feedback"], finding: /converts arrays/ },
    { prints: "total 0.5", deopts: ["Insufficient type feedback"], gain: 2 },
  ],
};

import { readdirSync } from "node:fs";
import { expect, test } from "./fixtures.ts";
import type { Playground } from "./playground.ts";

/** What a lesson's words promise that the page shows. */
interface Claims {
  prints: string;
  /** The reasons of all the deopts that fire, in order. */
  deopts?: string[];
  mismatch?: true;
  shows?: (string | RegExp)[];
  lacks?: string[];
  timeline?: RegExp;
  /** What the lowered IR holds, or with a `!` in front what it lacks. */
  ir?: string[];
  also?: (playground: Playground) => Promise<void>;
}

const CLAIMS: Record<string, [lesson: Claims, experiment: Claims]> = {
  "getting-hot": [
    { prints: "898", shows: ["double, compilation 0", /add /], timeline: /double\s*interpreter\s*x86/ },
    { prints: "8", shows: ["Nothing was optimized"] },
  ],
  "first-guard": [
    { prints: "3\n4", shows: ["not a Smi", "never fired"], ir: ["Int32Add"] },
    { prints: "3\n31", deopts: ["not a Smi"], timeline: /x86.*deopt.*interpreter/ },
  ],
  overflow: [
    {
      prints: "6227020800",
      deopts: ["overflow"],
      also: async (playground) => {
        await expect(playground.cells("product")).toContainText(["int32", "479001600"]);
        await expect(playground.cells("i")).toContainText(["int32", "13"]);
      },
    },
    { prints: "1932053504", mismatch: true },
  ],
  "same-bits": [
    { prints: "4294967311\n14294967295", deopts: ["overflow"], shows: [/uint32\s*0xffffffff\s*4294967295/] },
    { prints: "4294967311\n9999999999", deopts: ["overflow"], mismatch: true, shows: [/0xffffffff\s*-1/] },
  ],
  "safe-uint32": [
    { prints: "2\n255", ir: ["as uint32", "!CheckedUint32"] },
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
    { prints: "cod", deopts: ["wrong map"], shows: [/polymorphic/], ir: ["legs}", "wings}"] },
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
      shows: ["Frame of apply", "Frame of square, inlined into apply"],
      ir: ["Int32Mul", "!= Call"],
    },
    { prints: "12\n4", deopts: ["wrong call target"], shows: ["make a real call"] },
  ],
  "escape-analysis": [
    {
      prints: "10\n500000",
      deopts: ["overflow"],
      shows: [/Object #0.*allocated only now.*400000/],
      ir: ["!Allocate"],
    },
    {
      prints: "10\n500000",
      deopts: ["overflow"],
      shows: [/point\S+tagged/],
      lacks: ["Object #0"],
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
    { prints: "42", deopts: ["not a Smi", "not a"], timeline: /compilation 2$/ },
    { prints: "42", deopts: ["not a"], timeline: /compilation 1$/ },
  ],
};

// Tall enough for a listing to draw all its rows.
test.use({ viewport: { width: 1440, height: 1200 } });

// A lesson without claims is still walked, so adding one takes no code.
test("each lesson and its experiment show what they say, from the first to the last", async ({
  playground,
  page,
}) => {
  const files = readdirSync(new URL("../../www/lessons", import.meta.url)).sort();
  const names = files.map((file) => file.replace(/^[\d-]*|\.yaml$/g, ""));
  expect(names).toEqual(expect.arrayContaining(Object.keys(CLAIMS)));
  await playground.open();
  for (const [index, name] of names.entries()) {
    await test.step(name, async () => {
      await playground.click(index === 0 ? "Start at lesson 1" : "Next lesson →");
      await expect(page).toHaveURL(new RegExp(`#lesson=${name}$`));
      await holds(playground, CLAIMS[name]?.[0]);
      await playground.click(/^Try it/);
      await expect(page.getByText("Answer:")).toBeVisible();
      await holds(playground, CLAIMS[name]?.[1]);
    });
  }
  await page.goBack();
  await expect(playground.picker).toHaveValue(names.at(-2) ?? "");
});

async function holds(playground: Playground, claims: Claims | undefined) {
  await playground.settled();
  await expect(playground.verdict).not.toContainText(/refused|crashed|threw|limit/);
  if (!claims) return;
  const { prints, deopts = [], mismatch, shows = [], lacks = [], timeline, ir, also } = claims;
  expect(await playground.printed()).toBe(`${prints}\n`);
  await expect(playground.verdict).toContainText(mismatch ? "Mismatch" : /matches|Nothing was optimized/);
  const fired = playground.page.locator(".track .deopt", { hasText: "#" });
  const titles = await fired.evaluateAll((segments) =>
    segments.map((segment) => segment.getAttribute("title")),
  );
  expect(titles).toEqual(deopts.map((reason) => expect.stringContaining(reason)));
  for (const text of shows) await expect(playground.panel).toContainText(text);
  for (const text of lacks) await expect(playground.panel).not.toContainText(text);
  if (timeline) await expect(playground.page.locator(".timeline")).toContainText(timeline);
  await also?.(playground);
  if (!ir) return;
  await playground.tab("IR");
  const lowered = await playground.listing.innerText();
  for (const text of ir) expect(lowered.includes(text.replace(/^!/, "")), text).toBe(!text.startsWith("!"));
}

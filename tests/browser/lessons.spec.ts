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
  also?: (playground: Playground) => Promise<void>;
}

const CLAIMS: Record<string, [lesson: Claims, experiment: Claims]> = {
  "getting-hot": [
    { prints: "898", shows: ["double, compilation 0", /add /] },
    { prints: "8", shows: ["Nothing was optimized"] },
  ],
  "first-guard": [
    { prints: "3\n4", shows: ["not a Smi", "never fired"] },
    { prints: "3\n31", deopts: ["not a Smi"] },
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
  "safe-uint32": [{ prints: "2\n255" }, { prints: "2\n255", deopts: ["lost precision"] }],
  truncation: [
    { prints: "-2146532224", shows: [/\bInt32Add/], lacks: ["CheckedInt32Add"] },
    { prints: "2148435072", deopts: ["overflow"] },
  ],
  "shift-mask": [
    { prints: "1024", shows: ["Refine", "Word32Shl"], lacks: ["Word32And"] },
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
    { prints: "cod", deopts: ["wrong map"], shows: [/polymorphic/] },
    { prints: "cod", shows: [/megamorphic/] },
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
    },
    { prints: "12\n4", deopts: ["wrong call target"] },
  ],
  "escape-analysis": [
    { prints: "10\n500000", deopts: ["overflow"], shows: [/Object #0.*allocated only now.*400000/] },
    { prints: "10\n500000", deopts: ["overflow"], shows: [/point\S+tagged/], lacks: ["Object #0"] },
  ],
  "lazy-deopt": [
    { prints: "20\n30", deopts: ["global changed"], shows: ["· lazy ·", /invalidated on line 3:.*rate/] },
    { prints: "20\n20", mismatch: true },
  ],
  "on-stack-replacement": [
    { prints: "4.5", deopts: ["Insufficient type feedback"], shows: ["average, line 6", "OSR"] },
    { prints: "4.5", shows: ["Nothing was optimized"] },
  ],
  "deopt-loops": [
    { prints: "42", deopts: ["not a Smi", "not a"] },
    { prints: "42", deopts: ["not a"] },
  ],
};

// A lesson without claims is still walked, so adding one takes no code.
for (const file of readdirSync(new URL("../../www/lessons", import.meta.url))) {
  const name = file.replace(/^[\d-]*|\.yaml$/g, "");
  test(`lesson ${name} shows what it says`, async ({ playground, page }) => {
    await playground.open(`#lesson=${name}`);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await holds(playground, CLAIMS[name]?.[0]);
    await playground.click(/^Try it/);
    await expect(page.getByText("Answer:")).toBeVisible();
    await playground.settled();
    await holds(playground, CLAIMS[name]?.[1]);
  });
}

test("the buttons lead through the lessons in order", async ({ playground, page }) => {
  await playground.open();
  await playground.click("Start at lesson 1");
  await playground.click("Next lesson →");
  await expect(page).toHaveURL(/#lesson=first-guard$/);
  await page.goBack();
  await expect(page.getByLabel("Lesson or draft")).toHaveValue("getting-hot");
});

async function holds(playground: Playground, claims: Claims | undefined) {
  await expect(playground.verdict).not.toContainText(/refused|crashed|threw|limit/);
  if (!claims) return;
  const { prints, deopts = [], mismatch, shows = [], lacks = [], also } = claims;
  expect(await playground.printed()).toBe(`${prints}\n`);
  await expect(playground.verdict).toContainText(mismatch ? "Mismatch" : /matches|Nothing was optimized/);
  const fired = playground.page.locator(".track .deopt", { hasText: "#" });
  const titles = await fired.evaluateAll((segments) =>
    segments.map((segment) => segment.getAttribute("title")),
  );
  expect(titles).toEqual(deopts.map((reason) => expect.stringContaining(reason)));
  for (const text of shows) await expect(playground.panel).toContainText(text);
  for (const text of lacks) await expect(playground.panel).not.toContainText(text);
  await also?.(playground);
}

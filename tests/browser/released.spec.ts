import { readFileSync } from "node:fs";
import { decodePermalink, initSync, type Permalink, run } from "../../dist/pkg/bailout.js";
import { expect, test } from "./fixtures.ts";

initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });

interface Saved {
  permalinks: { name: string; link: string; holds: Permalink; report: { output: string } }[];
  storage: { "bailout.drafts": string };
  lessons: string[];
}

const saved: Saved = JSON.parse(readFileSync(new URL("../released/v1/saved.json", import.meta.url), "utf8"));

/** Turns a saved value into a pattern that allows more fields, and more items in lists. */
function atLeast(value: unknown): unknown {
  if (Array.isArray(value)) return expect.arrayContaining(value.map(atLeast));
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => [name, atLeast(field)]);
  return expect.objectContaining(Object.fromEntries(fields));
}

test("the package reads each released permalink whole, and reports the same", () => {
  for (const { name, link, holds, report } of saved.permalinks) {
    const permalink = decodePermalink(link);
    expect(permalink, name).toEqual(holds);
    expect(run(permalink.source, permalink.options ?? {}), name).toEqual(atLeast(report));
  }
});

test("the page opens each released permalink, also embedded", async ({ playground, page }) => {
  for (const [index, { name, link, holds, report }] of saved.permalinks.entries()) {
    await page.goto(playground.site + (index === 0 ? `?embed${link}` : link));
    await expect.poll(() => playground.source(), name).toBe(holds.source.replaceAll("\r\n", "\n"));
    await playground.settled();
    await expect.poll(() => playground.printed(), name).toContain(report.output);
    if (holds.note)
      await expect(page.getByRole("complementary")).toContainText(holds.note.replaceAll("`", ""));
  }
});

test("the page opens released drafts, with their options and notes", async ({ playground, page }) => {
  const drafts: [Permalink, Permalink] = JSON.parse(saved.storage["bailout.drafts"]);
  await playground.open();
  await page.evaluate((storage) => void Object.assign(localStorage, storage), saved.storage);
  await playground.open();
  expect(await playground.source()).toBe(drafts[0].source);
  await expect(playground.verdict).toContainText("Mismatch");
  await expect(page.getByRole("complementary")).toContainText("Watch u.");
  await page.getByLabel("Lesson or draft").selectOption({ label: "Draft: // Mine now." });
  await expect.poll(() => playground.source()).toBe(drafts[1].source);
});

test("each released lesson keeps its address", async ({ playground, page }) => {
  await playground.open();
  for (const name of saved.lessons) {
    await page.goto(new URL(`#lesson=${name}`, page.url()).href);
    await expect(page.getByLabel("Lesson or draft")).toHaveValue(name);
  }
});

import { readFileSync } from "node:fs";
import type { Permalink, RunEvent, Term } from "bailout";
import { decodePermalink, encodePermalink, glossary, initSync, run } from "../../dist/pkg/bailout.js";
import { expect, test } from "./fixtures.ts";

initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });

interface Saved {
  permalinks: { name: string; link: string; holds: Permalink; report: { output: string } }[];
  storage: { "bailout.drafts": string };
  lessons: string[];
  packageCalls?: { arguments: Parameters<typeof run>; report: object; events: object[] }[];
  terms?: Pick<Term, "topic" | "name">[];
}

const [first, second] = ["v1", "cecda2e"].map((release) =>
  JSON.parse(readFileSync(new URL(`../released/${release}/saved.json`, import.meta.url), "utf8")),
) as [Saved, Required<Saved>];
const permalinks = [...first.permalinks, ...second.permalinks];

/** Turns a saved value into a pattern that allows more fields, and more items in lists. */
function atLeast(value: unknown): unknown {
  if (Array.isArray(value)) return expect.arrayContaining(value.map(atLeast));
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => [name, atLeast(field)]);
  return expect.objectContaining(Object.fromEntries(fields));
}

test("the package reads and writes each released permalink whole, and reports the same", () => {
  for (const { name, link, holds, report } of permalinks) {
    const permalink = decodePermalink(link);
    expect(permalink, name).toStrictEqual(holds);
    expect(decodePermalink(encodePermalink(holds)), name).toStrictEqual(holds);
    expect(run(permalink.source, permalink.options ?? {}), name).toEqual(atLeast(report));
  }
});

test("the package accepts and refuses each released call, with the same events and terms", () => {
  for (const call of second.packageCalls) {
    const [source, options] = call.arguments;
    const events: RunEvent[] = [];
    const report = run(source, options, (event) => events.push(event));
    expect({ ...call, report, events }).toEqual(atLeast(call));
  }
  expect(glossary()).toEqual(atLeast(second.terms));
});

test("the page opens each released permalink, also embedded", async ({ playground, page }) => {
  for (const [index, { name, link, holds, report }] of permalinks.entries()) {
    await page.goto(playground.site + (index === 0 ? `?embed${link}` : link));
    await expect.poll(() => playground.source(), name).toBe(holds.source.replaceAll("\r\n", "\n"));
    await playground.settled();
    await expect.poll(() => playground.printed(), name).toContain(report.output);
    if (holds.note)
      await expect(page.getByRole("complementary")).toContainText(holds.note.replace(/`|\*\*/g, ""));
  }
});

test("the page opens released drafts, and stores them again with every field", async ({
  playground,
  page,
}) => {
  for (const { storage } of [first, second]) {
    const drafts: Permalink[] = JSON.parse(storage["bailout.drafts"]);
    await playground.open();
    await page.evaluate((storage) => void Object.assign(localStorage, storage), storage);
    await playground.open();
    expect(await playground.source()).toBe(drafts[0]?.source);
    for (const { source, note } of drafts.toReversed()) {
      await playground.choose(`Draft: ${source.split("\n")[0]}`);
      await expect.poll(() => playground.source()).toBe(source);
      if (note) await expect(page.getByRole("complementary")).toContainText(note.replace(/`|\*\*/g, ""));
    }
    await playground.settled();
    if (storage === first.storage) await expect(playground.verdict).toContainText("Mismatch");
    expect(await page.evaluate(() => JSON.parse(localStorage["bailout.drafts"]))).toEqual(drafts);
  }
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("each released lesson keeps its address", async ({ playground, page }) => {
  await playground.open();
  for (const name of new Set([...first.lessons, ...second.lessons])) {
    await page.goto(new URL(`#lesson=${name}`, page.url()).href);
    await expect(page.getByLabel("Lesson or draft")).toHaveValue(name);
  }
});

import type { Page } from "@playwright/test";
import { expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

/** As the first release stores them. Every later one must open these, so this text never changes. */
const FIRST_RELEASE = String.raw`[
  {"id":"1798212600000-0.25","source":"// é😀\nconsole.log('first');\n","options":{"tier":"eager","disable":["gvn"],"bugs":["no-lazy-deopt"],"check":false,"deoptEvery":7,"gcStress":true,"timeout":5},"note":"Look at **this**."},
  {"id":"1798212500000-0.5","source":"console.log('second');","options":{"force":[{"compilation":0,"point":1}]},"note":"","lesson":"same-bits"}
]`;

async function storeDrafts({ page, site }: Playground, json: string) {
  await page.goto(`${site}icon.svg`);
  await page.evaluate((json) => localStorage.setItem("bailout.drafts", json), json);
}

function storedSources(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    JSON.parse(localStorage["bailout.drafts"]).map(({ source }: { source: string }) => source),
  );
}

test("the draft survives a reload, and opening and editing a link", async ({ playground, page }) => {
  await playground.open();
  await playground.run("console.log('mine')");
  await page.reload();
  await expect(playground.output).toHaveText("mine");

  await page.goto(page.url() + linkTo({ source: "console.log('theirs')" }));
  await expect(playground.output).toHaveText("theirs");
  await playground.open();
  await expect(playground.output).toHaveText("mine");

  await playground.open(linkTo({ source: "console.log('theirs')" }));
  await playground.run("console.log('edited')");
  await page.reload();
  await expect(playground.output).toHaveText("edited");
  await playground.choose("Draft: console.log('mine')");
  await expect(playground.output).toHaveText("mine");
});

test("drafts of the first release open whole", async ({ playground, page }) => {
  await storeDrafts(playground, FIRST_RELEASE);
  await playground.open();
  expect(await playground.source()).toBe("// é😀\nconsole.log('first');\n");
  await expect(playground.output).toHaveText("first");
  await expect(page.getByRole("complementary")).toContainText("Look at this.");
  await playground.click(/^Optimizer/);
  await expect(page.getByRole("radio", { name: /^eager/ })).toBeChecked();
  for (const [name, checked] of Object.entries({
    gvn: false,
    "no-lazy-deopt": true,
    check: false,
    "gc-stress": true,
  })) {
    await expect(page.getByRole("checkbox", { name: new RegExp(`^${name} `) })).toBeChecked({ checked });
  }
  await expect(page.getByLabel("Fail every")).toHaveValue("7");
  await expect(page.getByLabel("Time limit")).toHaveValue("5");
  await page.keyboard.press("Escape");

  await playground.choose("second");
  await expect(playground.output).toHaveText("second");
  await expect(page.getByRole("complementary")).toContainText("an edit of lesson 12");
  const stored = await page.evaluate(() => JSON.parse(localStorage["bailout.drafts"]));
  expect(stored).toEqual(JSON.parse(FIRST_RELEASE).toReversed());
});

test("no number of drafts pushes an old one out", async ({ playground, page }) => {
  const sources = Array.from({ length: 200 }, (_, index) => `console.log(${index});`);
  await storeDrafts(
    playground,
    JSON.stringify(sources.map((source, id) => ({ id: `${id}-0`, source, options: {}, note: "" }))),
  );
  await playground.open("#lesson=overflow");
  await playground.run("'new'");
  expect(await storedSources(page)).toEqual(["'new'", ...sources]);
  await playground.choose("console.log(199)");
  await expect(playground.output).toHaveText("199");
});

test("full storage is named, and loses no draft, old or new", async ({ playground, page }) => {
  await storeDrafts(playground, FIRST_RELEASE);
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // Half as much may fit.
      }
    }
  });
  await playground.open("#lesson=overflow");
  await playground.run("console.log('new')");
  await expect(playground.warning).toContainText("storage is full");
  expect(await storedSources(page)).toHaveLength(2);

  await playground.choose("é😀");
  await expect(playground.picker).toContainText("Not saved: console.log('new')");
  page.once("dialog", (dialog) => dialog.accept());
  await playground.fileMenu("Delete this draft…");
  await expect(playground.warning).toHaveCount(0);
  expect(await storedSources(page)).toEqual(["console.log('new')", "console.log('second');"]);
});

test("two tabs that edit one draft keep both edits", async ({ playground, page }) => {
  await storeDrafts(playground, FIRST_RELEASE);
  const other = new Playground(await page.context().newPage(), playground.site);
  await other.open();
  await playground.open();
  await other.run("'theirs'");
  await expect.poll(() => storedSources(page)).toContain("'theirs'");
  await other.page.close();
  await expect(playground.warning).toContainText("newer text");
  await playground.run("'ours'");
  expect(await storedSources(page)).toEqual(["'ours'", "'theirs'", "console.log('second');"]);
});

test("a tab opens a draft as another tab left it, and cannot delete text that it has not shown", async ({
  playground,
  page,
}) => {
  await storeDrafts(playground, FIRST_RELEASE);
  const other = new Playground(await page.context().newPage(), playground.site);
  await other.open();
  await playground.open("#lesson=overflow");
  await other.run("console.log('newer')");
  await playground.choose("newer");
  await expect(playground.output).toHaveText("newer");

  await other.run("console.log('newest')");
  await expect(playground.picker).toContainText("newest");
  await playground.fileMenu("Delete this draft…");
  await expect(playground.warning).toContainText("Nothing was deleted");
  await expect(playground.output).toHaveText("newest");

  page.once("dialog", (dialog) => dialog.accept());
  await playground.fileMenu("Delete this draft…");
  await other.click("Keep it");
  await expect.poll(() => storedSources(page)).toEqual(["console.log('newest')", "console.log('second');"]);
  await other.page.close();
});

test("drafts have telling names, can be renamed, and the picker's arrow keys only walk through them", async ({
  playground,
  page,
}) => {
  const sources = [
    "/**\n * Ray tracer.\n */\nlet a;",
    "'use strict';\n\nfunction strict() {}",
    "#!/usr/bin/env node\n// Copyright 2020\n// Someone.\nconst fs = require('fs');\nclass Parser {}",
  ];
  const drafts = sources.map((source, age) => ({ id: `${9 - age}-0`, source, options: {}, note: "" }));
  await storeDrafts(playground, JSON.stringify(drafts));
  await playground.open();
  await playground.upload("bench.js", "let b;");
  const names = playground.picker.getByRole("option", { name: "Draft:" });
  await expect(names).toHaveText([/: bench\.js$/, /: Ray tracer\.$/, /: function strict/, /: class Parser/]);

  await playground.click("File");
  await page.getByLabel("Name of this draft").fill("<b>Week 1");
  await page.keyboard.press("Enter");
  await playground.run("let c;");
  await page.reload();
  await expect(names.first()).toHaveText("Draft: <b>Week 1");

  for (const source of sources) {
    await playground.picker.press("ArrowDown");
    await expect.poll(() => playground.source()).toBe(source);
  }
  await expect(playground.picker).not.toContainText(/Delete|Open/);
});

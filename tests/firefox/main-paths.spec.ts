import { expect } from "@playwright/test";
import { caseFile, linkTo } from "../browser/fixtures.ts";
import { test } from "./fixtures.ts";

const PANEL = ".inspector [role=tabpanel]";
const OUTPUT = ".output pre";
const DEOPT = linkTo({ source: caseFile("first-uint32-in-frame.js"), view: { tab: "table" } });

test("a link's deopt is checked, shown in every view, and stepped through", async ({ tab }) => {
  await tab.open(DEOPT);
  await tab.shows(".status", "x86 matches the interpreter");
  await tab.shows(PANEL, "4294967295");
  for (const [name, text] of Object.entries({
    Findings: "This run costs",
    Bytecode: "Return",
    IR: "FrameState",
    Graph: "Return",
    x86: "deopt",
    Compare: "mov",
    "Deopt table": "4294967295",
  })) {
    await tab.click(name);
    await tab.shows(PANEL, text);
  }
  await tab.click("Step through this deopt");
  await tab.shows(PANEL, "Registers");
});

test("the front door leads to the course and to Help", async ({ tab }) => {
  await tab.open("");
  await tab.shows(PANEL, "overflow");
  await tab.click("Start the course");
  await tab.shows(".banner", "lesson 1 of");
  await tab.click("Help");
  await tab.shows("dialog[open]", "garbage collector");
  expect(await tab.height("dialog[open]")).toBeGreaterThan(400);
});

test("a hot loop runs as translated x86, and an endless one is stopped", async ({ tab }) => {
  await tab.open(
    linkTo({ source: "let h = 0; for (let i = 0; i < 1e6; i++) h = (h * 31 + i) | 0; console.log(h);" }),
  );
  let hash = 0;
  for (let i = 0; i < 1e6; i++) hash = (hash * 31 + i) | 0;
  expect(await tab.text(OUTPUT)).toBe(`${hash}\n`);
  await tab.shows(".status", "x86 matches the interpreter");
  await tab.type("console.log('looping'); for (;;);");
  await tab.shows(OUTPUT, "looping");
  await tab.click("Stop");
  await tab.shows(".status", "Stopped");
});

test("a lesson is edited, and Back, reload and Share each bring back what was shown", async ({ tab }) => {
  await tab.open("#lesson=overflow");
  const lessonOutput = await tab.text(OUTPUT);
  await tab.type("if (1) {\nconsole.log('mine'");
  await tab.shows(OUTPUT, "mine");
  expect(await tab.text(".cm-line")).toBe("if (1) {\n  console.log('mine')\n}");
  await tab.page.evaluate(() => history.back());
  await tab.shows(OUTPUT, lessonOutput);
  await tab.page.evaluate(() => history.forward());
  await tab.shows(OUTPUT, "mine");
  await tab.click("Bytecode");
  await tab.page.reload();
  await tab.shows(OUTPUT, "mine");
  await tab.shows(".inspector [role=tab][aria-selected=true]", "Bytecode");

  await tab.click("Share");
  await tab.page.waitForSelector(".share input");
  const link = await tab.page.$eval(".share input", ({ value }) => value);
  await tab.page.evaluate(() => localStorage.clear());
  await tab.open(new URL(link).hash);
  await tab.shows(OUTPUT, "mine");
});

test("panes are resized, maximized and presented, and a listing has room in a small window", async ({
  tab,
}) => {
  await tab.open(DEOPT);
  const usual = await tab.height(".output");
  await tab.page.focus(".divider[aria-orientation=horizontal]");
  await tab.press("ArrowUp");
  await expect.poll(() => tab.height(".output")).toBeGreaterThan(usual + 20);
  await tab.click("Maximize Output");
  await expect.poll(() => tab.height(".output")).toBeGreaterThan(700);
  await tab.press("Escape");
  await tab.click("x86");
  await tab.click("Present");
  await expect.poll(() => tab.height(".listing .row")).toBeGreaterThan(30);
  await tab.click("Present");
  for (const [width, height] of [
    [683, 512],
    [390, 800],
  ] as const) {
    await tab.page.setViewport({ width, height });
    await expect
      .poll(() => tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth))
      .toBe(true);
    expect(await tab.height(".listing")).toBeGreaterThan(130);
  }
});

test("deep nesting and deep recursion fit the worker's stack", async ({ tab }) => {
  const nested = `${"(".repeat(200)}1${")".repeat(200)}`;
  await tab.open(
    linkTo({ source: `function f() { f(); } try { f(); } catch (e) { console.log(${nested}, e.name); }` }),
  );
  await tab.shows(OUTPUT, "1 RangeError");
});

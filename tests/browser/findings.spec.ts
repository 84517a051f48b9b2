import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, linkTo, test } from "./fixtures.ts";

function slow(name: string) {
  const marked = readFileSync(new URL(`../slow/${name}.js`, import.meta.url), "utf8");
  const unmarked = (text: string) => text.replace(/ \/\/ (cause|fix): .*/g, "");
  return { source: unmarked(marked), fixed: unmarked(marked.replace(/^.*\/\/ fix: /gm, "")) };
}

const lineWith = (page: Page, text: string) => page.locator(".cm-line", { hasText: text });
const openTab = (page: Page) =>
  page.getByRole("tablist", { name: "Views" }).getByRole("tab", { selected: true });

test("a slow program opens on its finding, which leads to its cause, its x86 and its lesson", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.run(slow("six-shapes").source);
  await expect(playground.headline).toHaveText(/This run costs [\d.]+ M instructions/);
  const card = page.locator(".finding-card.open");
  await expect(card).toContainText(
    /^1.*6 shapes.*line 12\s*\d\d% of the run.*The cause is on line 6.*Try this/,
  );
  await expect(card.locator(".shape-tree .met")).toHaveCount(6);
  await expect(card.locator(".box.sought").first()).toHaveText("a");
  await expect(lineWith(page, "rows[i].a").locator(".chip")).toHaveText(["1 · 6 shapes"]);
  await expect(lineWith(page, "r[key] = i").locator(".chip.origin")).toHaveCount(1);
  const heats = (await page.locator(".heats .heat").allTextContents()).map((text) =>
    Number.parseInt(text, 10),
  );
  expect(Math.max(...heats)).toBeGreaterThan(50);
  await card.locator(".finding-origin").getByRole("button", { name: "line 6" }).click();
  await expect(page.locator(".cm-line:has(.lit)")).toContainText("r[key] = i");
  await expect(card.getByRole("link", { name: /^Lesson/ })).toHaveAttribute("href", /#lesson=\w/);
  await expect(playground.panel).toContainText(
    /In the interpreter a call or a loop turn cost about \d{3} instructions, and at the end of the run about \d\d\./,
  );

  const download = page.waitForEvent("download");
  await playground.click("Save the profile");
  expect(readFileSync(await (await download).path(), "utf8")).toContain('"functionName":"total"');

  await playground.click("Show the x86");
  await expect(playground.listing.locator(".placed .runs").first()).toHaveText(/^1\d\d,\d{3}×$/);
  await playground.tab("Findings");
  const method = await page.getByRole("link", { name: "How it is measured" }).getAttribute("href");
  expect((await page.request.get(new URL(method ?? "", page.url()).href)).ok()).toBe(true);
});

test("a finding and its cause are marked in their own files", async ({ playground, page }) => {
  const [, turns, ...rest] = slow("deleted-key").source.split("\n");
  const files = { "particle.js": `export ${rest.slice(0, 5).join("\n")}` };
  const source = ['import { particle } from "./particle.js";', turns, ...rest.slice(5)].join("\n");
  await playground.open(linkTo({ source, files, options: { main: "main.js" } }));
  await expect(lineWith(page, "p.x * p.v").locator(".chip.finding")).toHaveCount(1);
  await expect(page.locator(".chip.origin")).toHaveCount(0);
  await page.locator(".finding-origin").getByRole("button", { name: "line 3 of particle.js" }).click();
  await expect(playground.shownFile).toHaveText("particle.js");
  await expect(lineWith(page, "delete p.fresh").locator(".chip.origin")).toHaveCount(1);
});

test("before and after shows what a fix gains, and a link and a draft hold both", async ({
  playground,
  page,
}) => {
  const { source, fixed } = slow("deleted-key");
  await playground.open(linkTo({ source }));
  await playground.click("Keep as before");
  const comparison = page.getByRole("region", { name: "Before and after" });
  await expect(comparison).toContainText("This run is kept");
  await playground.run(`// Every line has moved.\n${source}`);
  await expect(comparison).toContainText(/costs the same.*No finding or deopt went or came/);
  await playground.run(fixed);
  await expect(comparison).toContainText(/times cheaper than before. It prints the same.*Gone .*dictionar/);
  await expect(playground.panel).toContainText("Nothing here is worth changing");
  const said = (await comparison.textContent()) ?? "";

  const link = await playground.share();
  await playground.open();
  await expect(comparison).toHaveText(said);
  await page.evaluate(() => localStorage.clear());
  await playground.open(new URL(link).hash);
  await expect(comparison).toHaveText(said);
  await playground.click("Swap the two");
  await expect(comparison).toContainText(/times as much as before.*New .*dictionar/);
  expect(await playground.source()).toBe(source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    expect((await axe.include("main").analyze()).violations.map(({ id }) => id)).toEqual([]);
  }
  await playground.click("Stop comparing");
  await expect(comparison).toHaveCount(0);
});

test("before and after follows the options, names deopts, and doubts another output", async ({
  playground,
  page,
}) => {
  const source =
    "function f(n) { return n * n; }\nf(2); %OptimizeFunctionOnNextCall(f); console.log(f(1e5));";
  await playground.open(linkTo({ source, before: { source, options: { tier: "interpreter" } } }));
  const comparison = page.getByRole("region", { name: "Before and after" });
  await expect(comparison).toContainText(/New The deopt "overflow" in f once.*tier: interpreter → default/);
  await playground.click("Keep as before");
  await playground.run(source.replace("1e5", "3"));
  await expect(comparison).toContainText(/prints something else.*Gone The deopt "overflow"/);
  await playground.toggle("profile");
  await expect(playground.headline).toHaveText("The profile is off");
});

test("a long program marks only what matters, and an experiment opens on its own deopt", async ({
  playground,
  page,
}) => {
  const experiment = `function add(a, b) {
  return a + b;
}
function half(n) {
  return n >> 1;
}
for (let i = 0; i < 30000; i++) add(half(i), 1);
console.log("warm");
add("a", "b");`;
  await playground.open(linkTo({ source: experiment }));
  await expect(openTab(page)).toHaveText("Deopt table");
  await expect(playground.headline).toContainText(/not a Smi.*add/);
  const quiet = lineWith(page, "n >> 1");
  await expect(quiet.locator(".site")).not.toHaveCount(0);

  await playground.run(`${experiment}${"\n// more".repeat(40)}`);
  await page.keyboard.press("ControlOrMeta+Home");
  await expect(openTab(page)).toHaveText("Findings");
  await expect(playground.panel).toContainText(/1 deopt while warming up/);
  await expect(playground.fired).toHaveText([/not a Smi/]);
  await expect(quiet.locator(".site")).toHaveCount(0);
  await quiet.click({ position: { x: 5, y: 5 } });
  await expect(quiet.locator(".site")).not.toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+Home");
  await expect(quiet.locator(".site")).toHaveCount(0);
  await page.getByRole("checkbox", { name: "Mark all deopt points" }).check();
  await expect(quiet.locator(".site")).not.toHaveCount(0);
  await expect(playground.fired).toHaveCount(2);
});

test("a run that is stopped keeps its profile", async ({ playground }) => {
  const waiting =
    "const start = Date.now(); while (Date.now() - start < 2500) total(); console.log('still going');";
  const source = slow("six-shapes").source.replace("console.log(last);", `${waiting} for (;;) total();`);
  await playground.load(linkTo({ source, options: { timeout: 0 } }));
  await expect(playground.output).toContainText("still going", { timeout: 30_000 });
  await playground.click("Stop");
  await expect(playground.verdict).toHaveText("Stopped");
  await expect(playground.panel).toContainText(/You stopped this run.*6 shapes/);
});

test("a short benchmark opens on its dearest finding, though that is small and it has a deopt", async ({
  playground,
  page,
}) => {
  const source = readFileSync(new URL("../../bench/programs/words.js", import.meta.url), "utf8");
  await playground.open(linkTo({ source, options: { check: false } }));
  await expect(openTab(page)).toHaveText("Findings");
  await expect(page.locator(".finding-card.open")).toContainText(/remainder.*line [67]\s*1\d% of the run/);
});

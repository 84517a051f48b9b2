import { expect, linkTo, test } from "./fixtures.ts";

const MEGABYTE = 2 ** 20;

function sourceOf(bytes: number): string {
  return "console.log('ran');".padEnd(bytes, `\n//${"-".repeat(997)}`).replace(/\/$/, " ");
}

test("files may hold 16 MB of source, and more leave the source alone", async ({ playground }) => {
  await playground.open();
  const before = await playground.source();
  await playground.upload("large.js", `\ufeff${sourceOf(16 * MEGABYTE + 1)}`);
  await expect(playground.warning).toContainText(/Cannot open large.js.*limit of 16 MB/);
  expect(await playground.source()).toBe(before);
  await playground.upload("largest.js", `\ufeff${sourceOf(16 * MEGABYTE)}`);
  await expect(playground.output).toHaveText("ran");

  await playground.editor.press("Space");
  await expect(playground.panel).toContainText("16 MB");
  // It does not fit the browser's storage, so the page would ask before it closes.
  playground.page.once("dialog", (dialog) => dialog.accept());
  await playground.fileMenu("Delete this draft…");
});

test("a link holds 1 MB in all its files, and Share refuses more", async ({ playground, page }) => {
  await playground.open();
  await playground.drop("open", { "main.js": sourceOf(MEGABYTE / 2), "other.js": sourceOf(MEGABYTE / 2) });
  await expect(playground.output).toHaveText("ran");
  expect(await playground.share()).toContain("#v1=");
  await playground.editor.press("Space");
  await playground.click("Share");
  await expect(page.getByRole("dialog")).toContainText("limit is 1 MB");
});

test("a permalink may inflate to 1 MB of source", async ({ playground }) => {
  await playground.open(linkTo({ source: sourceOf(MEGABYTE) }));
  await expect(playground.output).toHaveText("ran");
  for (const bytes of [MEGABYTE + 1, 20 * MEGABYTE]) {
    await playground.open(linkTo({ source: sourceOf(bytes) }));
    await expect(playground.warning).toContainText("1 MB");
  }
});

test("200 levels of nesting fit the worker's stack, and far more are refused by name", async ({
  playground,
}) => {
  const nested = (depth: number) =>
    `${"function f() {".repeat(depth)}${"}".repeat(depth)}\nconsole.log(${"(".repeat(depth)}1${")".repeat(depth)});`;
  await playground.open(linkTo({ source: nested(200) }));
  await expect(playground.output).toHaveText("1");
  await playground.run(nested(2000));
  await expect(playground.panel).toContainText(/nested too deeply: the limit is/);
});

test("deep recursion and deep data are a RangeError, not the end of the worker's stack", async ({
  playground,
}) => {
  const source = `let deep = [];
let nested = {};
for (let i = 0; i < 1e4; i++) [deep, nested] = [[deep], { nested }];
const endless = { valueOf: () => +endless, *[Symbol.iterator]() { [...endless]; } };
const depth = (n) => (n === 0 ? 0 : depth(n - 1) + 1);
let caught = 0;
for (const walk of [
  () => depth(1e7),
  () => JSON.stringify(deep),
  () => JSON.parse("[".repeat(1e4) + "]".repeat(1e4), (key, value) => value),
  () => JSON.stringify(nested),
  () => +endless,
  () => [...endless],
  () => deep.join(),
  () => console.dir(deep, { depth: null }),
]) try { walk(); } catch (error) { caught += error instanceof RangeError; }
console.log("caught", caught, depth(1e4));`;
  await playground.open(linkTo({ source }));
  await expect(playground.output).toContainText("caught 8 10000");
});

test("a program may fill 200 MB, and 300 meet the memory limit", async ({ playground }) => {
  const filling = (megabytes: number) =>
    `const kept = []; while (kept.length < ${megabytes}) kept.push(new Uint8Array(2 ** 20)); console.log("fits");`;
  await playground.open(linkTo({ source: filling(200) }));
  await expect(playground.output).toHaveText("fits");
  await playground.run(filling(300));
  await expect(playground.verdict).toContainText("memory limit of 256 MB");
});

test("the menu sets the time limit, and a run that meets it keeps its tables", async ({
  playground,
  page,
}) => {
  await playground.open();
  await playground.click(/^Optimizer/);
  await page.getByLabel("Time limit").fill("0.5");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await playground.run(
    "function f(n) { return n + 1; } f(1); %OptimizeFunctionOnNextCall(f); f(1); for (;;) {}",
  );
  await expect(playground.verdict).toContainText("time limit of 0.5 s");
  await expect(playground.panel).toContainText("This run met a limit");
  await playground.tab("Deopt table");
  await expect(playground.panel.getByRole("table", { name: "Deopt points" })).toBeVisible();
});

test("4 MB of output are shown whole, and more are cut with a notice", async ({ playground }) => {
  const printing = (bytes: number) => `console.log("x".repeat(${bytes - 1}))`;
  const shown = () =>
    playground.output
      .locator("pre")
      .evaluateAll((chunks) => chunks.reduce((sum, { textContent }) => sum + textContent.length, 0));
  const notices = playground.output.locator("p");
  await playground.open(linkTo({ source: printing(4 * MEGABYTE) }));
  expect(await shown()).toBe(4 * MEGABYTE);
  await expect(notices).toHaveCount(0);
  await playground.run(printing(4 * MEGABYTE + 1));
  await expect(notices).toHaveText([/limit of 4 MB/]);
  await playground.type(`${printing(5 * MEGABYTE)}; for (;;) {}`);
  await expect(notices).toHaveText([/has reached its limit of 4 MB/]);
  await playground.click("Stop");
});

test("output and errors may take 2,000 turns, and more are cut with a notice", async ({ playground }) => {
  const turns = (count: number) =>
    `for (let i = 1; i <= ${count}; i++) (i % 2 ? console.log : console.error)(i);`;
  await playground.open(linkTo({ source: turns(2000) }));
  await expect(playground.output.locator("pre").last()).toHaveText("2000");
  await expect(playground.output.locator("p")).toHaveCount(0);
  await playground.run(turns(2001));
  await expect(playground.output.locator("p")).toHaveText([/limit of 2,000 turns/]);
});

test("a huge exception and a huge note are shown in part", async ({ playground, page }) => {
  await playground.open(linkTo({ source: "throw 'x '.repeat(1e6)", note: "`a` b ".repeat(1e5) }));
  await expect(playground.output).toContainText(/Uncaught x x .*…/);
  await expect(page.getByRole("button", { name: /Show more/ })).toBeVisible();
  expect(await page.evaluate(() => document.body.textContent.length)).toBeLessThan(50_000);
});

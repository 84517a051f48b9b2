import { readdirSync, readFileSync } from "node:fs";
import { glossary, initSync, run, type Topic } from "../../dist/pkg/bailout.js";
import { caseFile, expect, linkTo, test } from "./fixtures.ts";

const TABS = ["Deopt table", "Bytecode", "IR", "Graph", "x86", "Shapes", "Compare", "V8"];

test("listings and source light each other up, and explain their terms", async ({ playground, page }) => {
  await playground.open("#lesson=same-bits");
  for (const [tab, text] of Object.entries({ Bytecode: /Mul/, IR: /Int32Mul/, x86: /imul/ })) {
    await playground.tab(tab);
    const row = playground.listing.getByRole("option").filter({ hasText: text }).first();
    await row.hover();
    expect((await playground.editor.locator(".lit").allTextContents()).join("")).toBe("n * n");
    await expect(page.locator(".explanation strong")).toHaveText(text);
    await page.locator(".cm-line", { hasText: "const square" }).hover();
    await expect(row).toHaveClass(/\blit\b/);
  }
});

test("shows the IR with remarks, as changes, as CPS and as a graph", async ({ playground, page }) => {
  await playground.open("#lesson=same-bits");
  await playground.tab("IR");
  await expect(playground.panel.locator(".remarks")).toContainText("uint32");
  await playground.click("CPS");
  await expect(playground.listing).toContainText(/let prim .* = CheckedInt32Mul/);
  await page.getByLabel("Pass", { exact: true }).selectOption({ index: 0 });
  await expect(playground.listing).toContainText(/let prim .* = \w*NumberMultiply/);
  await playground.click("Changes");
  await expect(playground.listing.locator(".added").first()).toBeVisible();
  await playground.tab("Graph");
  await expect(playground.panel.getByRole("img")).toContainText("Return");
});

test("a long program gets its bytecode when that tab is opened", async ({ playground }) => {
  await playground.load(
    linkTo({ source: `console.log(6 * Number(7));\n${"// A long file.\n".repeat(3000)}` }),
  );
  await playground.settled();
  await playground.tab("Bytecode");
  await expect(playground.listing).toContainText("Multiply");
  await expect(playground.output).toHaveText("42");
});

test("the x86 marks each safepoint with what the collector scans", async ({ playground }) => {
  await playground.open("#lesson=lazy-deopt");
  await playground.tab("x86");
  await expect(playground.listing.locator(".guard + .safepoint").first()).toContainText("safepoint:");
});

test("every opcode, operator, pass, mnemonic and reason in the test programs has an explanation", () => {
  initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });
  const terms = glossary();
  expect(terms.filter(({ explanation }) => explanation === "")).toEqual([]);
  const known = new Set(terms.map(({ topic, name }) => `${topic} ${name}`));
  const unexplained = new Set<string>();
  const need = (topic: Topic, names: string[]) => {
    if (!names.some((name) => known.has(`${topic} ${name}`))) unexplained.add(`${topic}: ${names.join(" ")}`);
  };
  const words = ({ text }: { text: string }) => text.match(/\w+/g) ?? [];
  for (const file of readdirSync(new URL("../cases", import.meta.url)).filter((file) =>
    file.endsWith(".js"),
  )) {
    const report = run(caseFile(file), { check: false, listings: ["bytecode", "ir", "asm"] });
    for (const line of report.functions.flatMap(({ bytecode }) => bytecode)) need("opcode", words(line));
    for (const { reason } of report.deopts) need("reason", [reason]);
    for (const { points, passes, asm } of report.compilations) {
      for (const { reason } of points) need("reason", [reason]);
      for (const line of asm) need("mnemonic", words(line));
      for (const { pass, blocks } of passes) {
        need("pass", [pass]);
        for (const line of blocks.flatMap(({ lines }) => lines)) need("operator", words(line));
      }
    }
  }
  expect([...unexplained]).toEqual([]);
});

test("a large graph is drawn in parts, starting with the selected deopt", async ({ playground }) => {
  const source = `function f(a) {\n${"  if (a & 1) a++; else a--;\n".repeat(120)}  return a * a;\n}
    f(1); f(2); %OptimizeFunctionOnNextCall(f); f(1e5);`;
  await playground.open(linkTo({ source, view: { tab: "graph" } }));
  await expect(playground.panel).toContainText(/to (3\d\d) of \1/);
  await expect(playground.panel.locator(".placed", { hasText: "Int32Mul" })).toBeInViewport();
  await playground.click("Previous part");
  await expect(playground.panel.getByRole("img")).toContainText("in another part");
});

test("the timeline, the shape tree and the x86 lead to each other", async ({ playground, page }) => {
  await playground.open("#lesson=hidden-classes");
  await playground.tab("Shapes");
  const shapes = playground.listing.getByRole("option");
  await expect(shapes.filter({ hasText: "expected at deopt" })).toContainText("{width, height}");
  await shapes.filter({ hasText: "actual at deopt" }).hover();
  await expect(page.locator(".cm-line:has(.lit)")).toContainText("height: 7");
  await playground.click("wrong map");
  await expect(playground.headline).toContainText("wrong map");
  await expect(page.getByRole("figure")).toContainText(["made at line 6", "made at line 9"]);
  await playground.tab("x86");
  await playground.listing
    .getByRole("option")
    .filter({ hasText: /deopt\d+; Smi/ })
    .first()
    .click();
  await playground.tab("Deopt table");
  await expect(playground.headline).toContainText(/Smi.*never fired/);
});

test("a function that stayed in the interpreter says why, and how far it got", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: "function cold() {}\ncold(); cold();" }));
  await expect(playground.cells("cold")).toHaveText([/never got hot: that takes \d+ calls.*saw 2 calls/]);
  await page.locator(".chip", { hasText: "interpreted" }).click();
  await expect(playground.panel).toContainText(/never got hot.*Return/);
});

test("compares two option sets, and two compilations", async ({ playground, page }) => {
  await playground.open("#lesson=safe-uint32");
  await playground.tab("Compare");
  await playground.click("Deopt points");
  await page.getByLabel("Compare with").selectOption({ label: "with uint32 off" });
  await expect(playground.listing.locator(".added")).toContainText(["lost precision (fired)"]);

  await playground.open("#lesson=deopt-loops");
  await playground.tab("Compare");
  await expect(playground.listing.locator(".added", { hasText: "addsd" })).toBeVisible();
});

test("a listing of thousands of rows draws only those in sight", async ({ playground }) => {
  const source = `function f(a) {\n${"  a = (a * 3 + 1) | 0;\n".repeat(1500)}  return a;\n}\nf(1);`;
  await playground.open(linkTo({ source, view: { tab: "bytecode" } }));
  await playground.listing.press("End");
  await expect(playground.listing.getByRole("option", { selected: true })).toContainText("Return");
  expect(await playground.listing.getByRole("option").count()).toBeLessThan(100);
});

test("works from the keyboard", async ({ playground, page }) => {
  await playground.open("#lesson=same-bits");
  await playground.editor.focus();
  for (const key of ["ArrowDown", "End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(playground.headline).toContainText("line 2");
  for (const key of ["Escape", "Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  await expect(page.getByRole("tab", { name: "Deopt table" })).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Bytecode", selected: true })).toBeFocused();
  // On the way are a menu and the links in the words above the listing.
  const hasFocus = () => playground.listing.evaluate((listing) => listing === document.activeElement);
  for (let stops = 0; stops < 10 && !(await hasFocus()); stops++) await page.keyboard.press("Tab");
  await expect(playground.listing).toBeFocused();
  await page.keyboard.press("End");
  await expect(page.locator(".explanation strong")).toHaveText("Return");
});

test("the theme button overrides the system's theme, and is remembered", async ({ playground, page }) => {
  await playground.open();
  await playground.click("Use the dark theme");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(15, 18, 24)");
});

test("no view is wider than a phone", async ({ playground, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await playground.open("#lesson=escape-analysis");
  for (const tab of TABS) {
    await playground.tab(tab);
    const overflow = await page
      .locator("html, .card, .document")
      .evaluateAll((boxes) => Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth)));
    expect(overflow, tab).toBe(0);
  }
});

import { AxeBuilder } from "@axe-core/playwright";
import { expect, linkTo, test } from "./fixtures.ts";

const TABS = ["Deopt table", "Bytecode", "IR", "Graph", "x86", "Shapes", "Compare"];

test("listings and source light each other up, and explain their terms", async ({ playground, page }) => {
  await playground.open();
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
  await playground.open();
  await playground.tab("IR");
  await expect(playground.panel.locator(".remarks")).toContainText("uint32");
  await playground.click("CPS");
  await expect(playground.listing).toContainText("let prim");
  await playground.click("Changes");
  await page.getByLabel("Pass", { exact: true }).selectOption({ index: 0 });
  await expect(playground.listing.locator(".added").first()).toBeVisible();
  await playground.tab("Graph");
  await expect(playground.panel.getByRole("img")).toContainText("Return");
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
  await playground.open();
  await playground.editor.focus();
  for (const key of ["ArrowDown", "End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(playground.headline).toContainText("line 2");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("tab", { name: "Deopt table" })).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Bytecode", selected: true })).toBeFocused();
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ playground, page }) => {
    const serious = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      const bad = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      return bad.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    };
    await page.emulateMedia({ colorScheme });
    await playground.open("#lesson=hidden-classes");
    for (const tab of TABS) {
      await playground.tab(tab);
      expect(await serious(), tab).toEqual([]);
    }
    await playground.open();
    await playground.click(/^Try it/);
    for (const menu of [/^Optimizer/, "Share"]) {
      await playground.click(menu);
      expect(await serious(), String(menu)).toEqual([]);
    }
  });
}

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

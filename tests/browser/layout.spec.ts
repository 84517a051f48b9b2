import type { Locator } from "@playwright/test";
import { expect, linkTo, test } from "./fixtures.ts";

async function boxOf(element: Locator) {
  const box = await element.boundingBox();
  if (!box) throw new Error(`${element} is not shown`);
  return box;
}

/** Names what lies over its next neighbour, or sticks out of the page. */
function overlaps(): string[] {
  const stacks = document.querySelectorAll(".app, .app > header, .tiles, .card, [role=tabpanel]");
  const found = [...stacks].flatMap((stack) => {
    const parts = [...stack.children].filter((part) => part.getBoundingClientRect().height > 0);
    return parts.slice(1).flatMap((part, index) => {
      const [a, b] = [parts[index] ?? part, part].map((box) => box.getBoundingClientRect()) as [
        DOMRect,
        DOMRect,
      ];
      const apart = a.bottom <= b.top + 1 || a.right <= b.left + 1 || b.bottom <= a.top + 1;
      return apart ? [] : [part.outerHTML.slice(0, 80)];
    });
  });
  return document.documentElement.scrollWidth > innerWidth ? [...found, "the page"] : found;
}

test("in a small window every listing has room and can be reached, and nothing overlaps", async ({
  playground,
  page,
}) => {
  await playground.open("#lesson=truncation");
  for (const tab of ["IR", "x86", "Compare"]) {
    await playground.tab(tab);
    for (const size of ["683x512", "819x614", "911x512", "844x390", "700x620", "320x568"]) {
      const [width = 0, height = 0] = size.split("x").map(Number);
      await page.setViewportSize({ width, height });
      await playground.listing.scrollIntoViewIfNeeded();
      await expect(playground.listing, `${tab} at ${size}`).toBeInViewport({ ratio: 0.5 });
      expect((await boxOf(playground.listing)).height, `${tab} at ${size}`).toBeGreaterThan(130);
      expect(await page.evaluate(overlaps), `${tab} at ${size}`).toEqual([]);
    }
  }
});

test("panes are resized by pointer and keyboard, folded and maximized, and a reload keeps that", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await playground.open(linkTo({ source: "for (let i = 0; i < 50; i++) console.log(i);" }));
  const height = async () => (await boxOf(playground.output)).height;
  const usual = await height();
  const rows = page.getByRole("separator", { name: "Timeline and Output" }).first();
  await rows.hover();
  await page.mouse.down();
  await page.mouse.move(600, 400);
  await page.mouse.up();
  await expect.poll(height).toBeGreaterThan(330);
  await rows.press("Enter");
  await expect.poll(height).toBe(usual);
  await rows.press("ArrowUp");
  await expect.poll(height).toBeGreaterThan(usual + 20);
  const chosen = await height();

  await playground.click("Fold Views");
  await expect(page.getByRole("button", { name: "Unfold Views" })).toBeFocused();
  await page.reload();
  await expect(playground.panel).toBeHidden();
  expect((await boxOf(playground.editor)).width).toBeGreaterThan(1100);
  expect(await height()).toBe(chosen);
  await playground.click("Unfold Views");

  await playground.click("Maximize Output");
  await expect(playground.editor).toBeHidden();
  expect(await height()).toBeGreaterThan(650);
  await page.keyboard.press("Escape");
  await expect(playground.panel).toBeVisible();
  expect(await height()).toBe(chosen);
});

test("presenting has large text, in listings too, and leaves the usual layout alone", async ({
  playground,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await playground.open("#lesson=truncation");
  await playground.tab("x86");
  const row = playground.listing.getByRole("option").first();
  const sizes = () =>
    playground.editor
      .or(row)
      .evaluateAll((all) => all.map((one) => parseFloat(getComputedStyle(one).fontSize)));
  const smallest = async () => Math.min(...(await sizes()));
  const usual = await sizes();
  await playground.click("Present");
  await expect.poll(smallest).toBeGreaterThan(16);
  await expect(playground.output).toBeHidden();
  for (let step = 0; step < 3; step++) await playground.click("Larger text");
  await expect.poll(smallest).toBeGreaterThan(22);
  expect((await boxOf(row)).height).toBeGreaterThan(40);
  expect(await page.evaluate(overlaps)).toEqual([]);
  await playground.click("Present");
  await expect.poll(sizes).toEqual(usual);
  await expect(playground.output).toBeVisible();
});

test("a deopt in a long program prints on one page, with the lines that it is about", async ({
  playground,
  page,
}) => {
  const filler = "// Nothing here.\n".repeat(150);
  const names = Array.from({ length: 16 }, (_, index) => `v${index}`);
  const source = `${filler}function square(n) { return n * n; }\n${filler}function mix(n) {
  const ${names.map((name, index) => `${name} = n + ${index}`).join(", ")};
  return square(n) + ${names.join(" + ")};
}
mix(1); mix(2); %OptimizeFunctionOnNextCall(mix); mix(1e5);`;
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.open(linkTo({ source, view: { tab: "table" } }));
  await page.evaluate(() => {
    addEventListener("beforeprint", () => {
      document.title = JSON.stringify(
        [...document.querySelectorAll(".printout mark, .printout .printed-view")].map(
          (part) => part.textContent,
        ),
      );
    });
  });
  for (const format of ["A4", "Letter"]) {
    const pdf = await page.pdf({ format });
    expect(pdf.toString("latin1").match(/\/Type \/Page\b/g), format).toHaveLength(1);
  }
  expect(JSON.parse(await page.title())).toEqual([
    "n * n",
    expect.stringContaining("square"),
    expect.stringMatching(/overflow.*v15/s),
  ]);
  await expect(page.locator(".printout")).toHaveCount(0);
});

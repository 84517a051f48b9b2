import type { Locator } from "@playwright/test";
import { expect, linkTo, test } from "./fixtures.ts";

async function boxOf(element: Locator) {
  const box = await element.boundingBox();
  if (!box) throw new Error("it is not shown");
  return box;
}

test("the timeline is to scale, names deopts by their reason, and zooms", async ({ playground, page }) => {
  const source = `function twice(x) { return x + x; }
%NeverOptimizeFunction(drive);
function drive(times) { while (times--) twice(1); }
drive(7500); twice(0.5); drive(2500);`;
  await playground.open(linkTo({ source, view: { tab: "shapes" } }));
  const track = page.locator(".track", { hasText: "not a Smi" });
  const shareOf = async (element: Locator) => {
    const [whole, part] = [await boxOf(track), await boxOf(element)];
    return (part.x - whole.x) / whole.width;
  };
  const mark = track.locator(".loss-mark");
  expect(await shareOf(mark)).toBeCloseTo(0.75, 1);

  const { x, y, width } = await boxOf(track.locator(".optimized").first());
  const whole = await boxOf(track);
  await page.mouse.move(whole.x + 0.7 * whole.width, y + 5);
  await page.mouse.down();
  await page.mouse.move(whole.x + 0.9 * whole.width, y + 5, { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => shareOf(mark)).toBeCloseTo(0.25, 1);
  await expect(page.getByRole("tab", { name: "Shapes" })).toHaveAttribute("aria-selected", "true");
  await playground.click("Later");
  await expect(mark).toHaveCount(0);
  await playground.click("All of the run");
  expect(await boxOf(page.locator(".track .optimized").first())).toMatchObject({ x, width });
  await playground.click("Zoom in");
  await expect(page.getByRole("button", { name: "Zoom out" })).toHaveAttribute("aria-disabled", "false");
  await playground.click("Zoom out");

  await track.getByRole("button", { name: "not a Smi" }).click();
  await expect(playground.headline).toContainText(/not a Smi.*twice/);
});

test("the timeline tells deopts apart, and an invalidation opens its cause", async ({ playground, page }) => {
  const source = `var factor = 2;
function twice(x) { return x + x; }
function scaled(n) { return n * factor; }
for (const value of [1, 0.5, "a"]) { twice(value); %OptimizeFunctionOnNextCall(twice); }
scaled(1); %OptimizeFunctionOnNextCall(scaled); scaled(2);
factor = 3;`;
  await playground.open(linkTo({ source }));
  await expect(page.locator(".track .loss")).toHaveText(["not a Smi", /^not a .*Number/, "invalidated"]);
  await playground.click("invalidated");
  await expect(playground.headline).toContainText("Invalidated: global changed · scaled");
  await expect(playground.panel).toContainText("This code was invalidated on line 6");
  await expect(page.locator(".cm-line:has(.cause)")).toHaveText("factor = 3;");
  await expect(page.locator(".site.selected")).toHaveCount(0);
});

test("the timeline of 200 functions fits its box, and finds one", async ({ playground, page }) => {
  const one = (n: number) =>
    `function f${n}(x) { return x + ${n}; } f${n}(1); %OptimizeFunctionOnNextCall(f${n}); f${n}(0.5);`;
  const source = Array.from({ length: 200 }, (_, n) => one(n)).join("\n");
  await playground.open(linkTo({ source, options: { check: false } }));
  const scroller = page.locator(".timeline .scroller");
  expect(await scroller.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await page.getByRole("searchbox", { name: "Find a function in the timeline" }).fill("F199");
  await expect(page.locator(".track-name code")).toHaveText(["f199"]);
  const [track, label] = [await boxOf(page.locator(".track")), await boxOf(page.locator(".track .loss"))];
  expect(label.x + label.width).toBeLessThanOrEqual(track.x + track.width + 1);
  expect(await page.locator(".track .loss").evaluate((label) => label.scrollWidth - label.clientWidth)).toBe(
    0,
  );
});

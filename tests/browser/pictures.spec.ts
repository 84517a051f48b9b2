import type { Locator } from "@playwright/test";
import { expect, linkTo, test } from "./fixtures.ts";

const INLINED = `function square(n) {
  return n * n;
}
function mix(x, k) {
  const u = x >>> 0;
  const p = { half: k / 2 };
  return square(k) + u + p.half;
}
for (let i = 1; i < 9; i += 2) mix(-i, i);
%OptimizeFunctionOnNextCall(mix);
console.log(mix(-1, 100001));`;

/** Each arrow as "place → variable", by what is drawn at its two ends. */
function arrows(picture: Locator): Promise<string[]> {
  return picture.evaluate((picture) =>
    [...picture.querySelectorAll<SVGPathElement>(".wires path")].map((path) => {
      const nameAt = (selector: string, length: number) => {
        const { y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM() ?? undefined);
        const boxes = [...picture.querySelectorAll(selector)];
        const box = boxes.find(
          (box) => box.getBoundingClientRect().top < y && y < box.getBoundingClientRect().bottom,
        );
        return box?.firstElementChild?.textContent;
      };
      return `${nameAt(".box.in-machine", 0)} → ${nameAt(".slot", path.getTotalLength())}`;
    }),
  );
}

test("the picture of a deopt has an arrow for each row of the table, and plays and steps", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: INLINED, view: { tab: "table" } }));
  await expect(playground.headline).toHaveText(
    /^n \* n: The result did not fit in a 32-bit integer\. V8 calls this overflow/,
  );
  const picture = page.getByRole("region", { name: "Picture of the deopt" });
  await expect(picture.locator(".box-title:not(.in-machine)")).toHaveText([
    "mix, waiting on line 7",
    "square, resumes on line 2",
    "New object #0, Object {half}",
  ]);
  await playground.click("Table");
  const rows = [];
  for (const name of ["u", "n", "half"])
    rows.push(`${await playground.cells(name).first().innerText()} → ${name}`);
  await playground.click("Picture");
  expect(await arrows(picture)).toEqual(expect.arrayContaining(rows));
  const u = picture.getByRole("button", { name: /^u\b/ });
  await u.click();
  await expect(picture.locator(".narration")).toHaveText(
    /could mean -1, but .* unsigned .* u is 4294967295\. .* box/,
  );
  await expect(picture.locator(".active")).toContainText(["0xffffffff", "uint32, boxed", "4294967295"]);

  await page.keyboard.press("Home");
  await expect(u).toHaveText("u");
  await page.keyboard.press("ArrowRight");
  await expect(picture.locator(".narration")).toContainText("half of the new object is 50000.5");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await playground.click("Play");
  await expect(picture.locator(".stage")).toHaveText("rebuild 4 of 4");
  await expect(picture.locator(".narration")).toContainText("goes on in square on line 2");
  await expect(picture.getByRole("button", { name: "Play" })).toBeVisible();

  await playground.toggle("untyped-frames");
  await expect(picture.locator(".narration")).toContainText(
    "u is -1. It fits in a small integer (a Smi). That is wrong: it should be 4294967295",
  );
});

test("a picture of many values keeps its arrows right, also on a phone", async ({ playground, page }) => {
  const names = Array.from({ length: 40 }, (_, index) => `v${index}`);
  const source = `function f(n) {
    const ${names.map((name, index) => `${name} = n + ${index}`).join(", ")};
    return 31 * (n * n) + ${names.join(" + ")};
  }
  f(1); f(2); %OptimizeFunctionOnNextCall(f); f(1e5);`;
  await page.setViewportSize({ width: 390, height: 800 });
  await playground.open(linkTo({ source, view: { tab: "table", frames: "table" } }));
  await expect(playground.cells("(literal 31)").first()).toHaveText("constant 31");
  const place = await playground.cells("v39").first().innerText();
  await playground.click("Picture");
  await playground.click(/^Show \d+ more values/);
  const picture = page.getByRole("region", { name: "Picture of the deopt" });
  expect(await arrows(picture)).toContain(`${place} → v39`);
  expect(await picture.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("shows the words of a deopt's objects, and of an object of each shape", async ({ playground, page }) => {
  const source = `function area(box) { return box.width * box.height; }
    area({ width: 4, height: 5 }); area({ width: 4, height: 5 }); %OptimizeFunctionOnNextCall(area);
    area({ height: 7, width: 0.5 });
    const list = [1.5, , 2];`;
  await playground.open(linkTo({ source, view: { tab: "table" } }));
  const [actual, expected] = [0, 1].map((index) => page.locator(".memory").nth(index)) as [Locator, Locator];
  await expect(actual.getByRole("row")).toContainText([
    /^\+12height0x0000000e7$/,
    /^\+16width0x\w+[13579bdf]0\.5$/,
    /0x3fe00000000000000\.5$/,
  ]);
  await expect(actual.locator(".links > span")).toHaveCount(1);
  await expect(expected.getByRole("row")).toContainText([/^\+12width0x000000084$/, /^\+16height/]);

  await playground.tab("Shapes");
  await playground.listing.getByText(/\{width\}/).click();
  await expect(playground.panel).toContainText("No object of this shape was found");
  await playground.listing.getByText(/holey double/).click();
  await expect(page.locator(".memory").getByRole("row")).toContainText([
    /length0x000000063/,
    /\[0\]0x3ff8/,
    /\[1\].*a hole/,
  ]);
  await playground.open(linkTo({ source: "const list = [21];", view: { tab: "shapes" } }));
  await expect(page.locator(".memory")).toContainText("[0]0x0000002a21");
});

test("the live ranges beside the x86 have a dot where the deopt table finds a variable", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: INLINED, view: { tab: "table", frames: "table" } }));
  const place = await playground.cells("u").first().innerText();
  await playground.tab("x86");
  await playground.click("Live ranges");
  const guard = playground.listing.locator(".lanes.fired").last();
  await expect(guard).toHaveAccessibleName(new RegExp(`${place} holds u`));
  const dot = await guard.getByTitle(`The deopt table finds u in ${place}`).boundingBox();
  const head = await playground.listing.locator(".heads").getByText(place).boundingBox();
  expect((dot?.x ?? 0) + (dot?.width ?? 0) / 2).toBeCloseTo((head?.x ?? 0) + (head?.width ?? 0) / 2, -0.6);
  await guard.locator(`[data-place=${place}] .bar`).hover({ position: { x: 2, y: 2 } });
  await expect(page.locator(".explanation")).toContainText(`${place} holds u`);
  await playground.open(new URL(await playground.share()).hash);
  await expect(guard).toBeVisible();
});

test("the graph opens in the middle of a long block, unfolds and zooms", async ({ playground, page }) => {
  const steps = "  b = (b ^ (b >> 3)) | 0;\n".repeat(40);
  const source = `function f(a, b) {\n${steps}  a = a * a;\n${steps}  return a + b;\n}
    f(1, 1); f(2, 2); %OptimizeFunctionOnNextCall(f); f(1e5, 3);`;
  await playground.open(linkTo({ source, view: { tab: "graph" } }));
  const graph = page.getByRole("region", { name: "Control-flow graph" });
  const guard = graph.locator(".placed", { hasText: "Int32Mul" });
  await expect(guard).toBeInViewport();
  const height = async () => (await guard.boundingBox())?.height ?? 0;
  const readable = await height();
  expect(readable).toBeGreaterThan(15);
  await playground.click("Make the graph larger");
  await graph.press("+");
  await expect.poll(height).toBeGreaterThan(1.5 * readable);
  await expect(guard).toBeInViewport();
  await expect(graph.locator(".fold")).toHaveCount(2);
  await graph.locator(".fold").first().click();
  await expect(graph.locator(".fold")).toHaveCount(1);
  await playground.click("All lines");
  await expect(graph.getByText(/= Word32Xor/).and(graph.locator("text"))).toHaveCount(80);
  await playground.click("Fit");
  await expect(graph.getByRole("img")).toBeInViewport({ ratio: 0.99 });
});

test("the listings follow an expression into another function", async ({ playground, page }) => {
  const source = `function first(a) { return a * a; }
function second(a) {
  const low = a | 0;
  return low ^ 5;
}
function cold(a) { return a - 1; }
for (const f of [first, second]) { f(1); f(2); %OptimizeFunctionOnNextCall(f); f(3); }`;
  await playground.open(linkTo({ source }));
  const pick = (text: string) => page.locator(".cm-line", { hasText: text }).getByText("return").click();
  const listings = { IR: "Word32Xor", Graph: "Word32Xor", x86: "xor", Bytecode: "Xor" };
  for (const [tab, text] of Object.entries(listings)) {
    await playground.tab(tab);
    await pick("a * a");
    await expect(playground.panel.locator(".placed", { hasText: /mul/i }).first()).toBeVisible();
    await pick("low ^ 5");
    await expect(playground.panel.locator(".placed", { hasText: text }).first()).toBeVisible();
  }
  await playground.tab("IR");
  await pick("a - 1");
  await expect(playground.panel).toContainText("cold was never optimized, so nothing here comes from line 6");
});

test("Compare starts from the defaults, and the interpreter tier gets advice that fits it", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: INLINED, options: { disable: ["gvn"] }, view: { tab: "compare" } }));
  await expect(page.getByLabel("Compare with")).toHaveValue("defaults");
  await playground.open(
    linkTo({ source: INLINED, options: { tier: "interpreter" }, view: { tab: "table" } }),
  );
  await expect(playground.panel).toContainText("The optimizer is switched off");
  await expect(playground.panel).not.toContainText(/many times|warm-up|got hot/);
  await playground.click("Switch the optimizer on");
  await expect(playground.headline).toContainText("overflow");
});

test("the stepper has keys, keeps the focus, draws every frame, and names inlined code", async ({
  playground,
  page,
}) => {
  const source = INLINED.replace("p.half;", "p.half + x;");
  await playground.open(linkTo({ source, view: { tab: "table" } }));
  const start = page.getByRole("button", { name: "Step through this deopt" });
  await start.press("Enter");
  await expect(page.getByRole("button", { name: "Forward ›" })).toBeFocused();
  await expect(playground.headline).toHaveText(/^square, line 2.*inlined into mix/);
  await expect(playground.panel.getByRole("row", { name: "[ebp+12]" })).toContainText("x = -1");
  await expect(playground.panel.getByRole("row", { name: "[ebp+16]" })).toContainText(
    "n in square = 100001 (argument k)",
  );
  await page.keyboard.press("ArrowRight");
  await expect(playground.panel).toContainText("The exit calls the deoptimizer");
  await page.keyboard.press("ArrowRight");
  await expect(playground.panel.locator(".box-title:not(.in-machine)")).toContainText([
    "mix",
    "square",
    "New object",
  ]);
  await expect(playground.panel.locator(".slot.active")).toContainText("half50000.5");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(playground.panel).toContainText("The interpreter resumes here");
  await page.keyboard.press("ArrowLeft");
  await expect(playground.headline).toContainText("Frame of square");
  await page.keyboard.press("Escape");
  await expect(start).toBeFocused();
  await start.press("Enter");
  await playground.click("Done");
  await expect(start).toBeFocused();
});

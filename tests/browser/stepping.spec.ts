import { expect, linkTo, test } from "./fixtures.ts";
import type { Playground } from "./playground.ts";

function current({ panel }: Playground) {
  return panel.locator(".row.current");
}

async function startStepping(playground: Playground) {
  await playground.click("Step through this deopt");
  await expect(current(playground)).toBeVisible();
  await playground.settled();
}

/** Steps forward to where the interpreter resumes, and returns what each step showed. */
async function playOn(playground: Playground): Promise<string[]> {
  const shown = [await playground.panel.innerText()];
  while (!shown.at(-1)?.includes("resumes here")) {
    await playground.click("Forward ›");
    shown.push(await playground.panel.innerText());
    expect(shown.length).toBeLessThan(60);
  }
  return shown;
}

async function playBack(playground: Playground, shown: string[]) {
  for (const text of shown.toReversed().slice(1)) {
    await playground.click("‹ Back");
    expect(await playground.panel.innerText()).toBe(text);
  }
}

test("names a register that points at the same object as a variable", async ({ playground }) => {
  await playground.open("#lesson=hidden-classes");
  await startStepping(playground);
  await expect(playground.panel.getByRole("row", { name: "the same as" })).toHaveText([
    /^edx.*the same as (argument )?box/,
  ]);
});

test("steps forward and back through an eager deopt with inlined frames", async ({ playground }) => {
  await playground.open("#lesson=inlining");
  await startStepping(playground);
  await expect(current(playground)).toContainText("jo");
  await expect(playground.panel.locator(".flags mark").first()).toHaveText("OF=1");
  await expect(
    playground.panel.locator(".variable", { hasText: "n in square = 100000" }).first(),
  ).toBeVisible();

  const shown = await playOn(playground);
  expect(shown[1]).toContain("The exit calls the deoptimizer");
  expect(shown).toContainEqual(expect.stringMatching(/Frame of apply.*value is 100000\..* its slot a1/s));
  expect(shown).toContainEqual(expect.stringMatching(/Frame of square.*n is 100000\..* its slot a0/s));
  expect(shown.at(-1)).toMatch(/square, line 5.*Mul.*2 interpreter frames/s);
  await playBack(playground, shown);

  await playground.click("« Bytecode");
  await expect(current(playground)).not.toContainText("jo");
  await playground.click("Done");
  await expect(playground.headline).toContainText("overflow");
});

test("steps forward and back through a lazy deopt", async ({ playground }) => {
  await playground.open("#lesson=lazy-deopt");
  await startStepping(playground);
  await expect(current(playground)).toContainText("call");
  const shown = await playOn(playground);
  expect(shown).toContainEqual(expect.stringMatching(/maybeRaise, line 3/));
  expect(shown).toContainEqual(expect.stringContaining("The call has returned to this exit"));
  expect(shown.at(-1)).toContain("price, line");
  await playBack(playground, shown);
});

test("a permalink reopens at the same step", async ({ playground }) => {
  await playground.open("#lesson=same-bits");
  await startStepping(playground);
  for (let step = 0; step < 3; step++) await playground.click("Forward ›");
  const shown = await playground.panel.innerText();
  expect(shown).toContain("Frame of mix");
  await playground.open(new URL(await playground.share()).hash);
  expect(await playground.panel.innerText()).toBe(shown);
});

test("jumps from one deopt to the next", async ({ playground }) => {
  await playground.open("#lesson=deopt-loops");
  await startStepping(playground);
  await playground.click("Next deopt");
  await expect(playground.headline).toContainText("compilation 1");
  await playground.click("Previous deopt");
  await expect(playground.headline).toContainText("compilation 0");
});

test("steps through a deopt that comes after ten million iterations", async ({ playground }) => {
  const source =
    "function f() { let sum = 0; for (let i = 0; i < 10100000; i++) sum += 214; return sum; }\nf();";
  await playground.open(linkTo({ source, options: { check: false } }));
  await startStepping(playground);
  await expect(playground.panel.locator(".variable", { hasText: "i = 10034970" }).first()).toBeVisible();
});

test("says where the record of steps ends, and records more", async ({ playground, page }) => {
  const source = "function f() { let sum = 0; for (let i = 0; i < 3000; i++) sum += 1e6; return sum; }\nf();";
  await playground.open(linkTo({ source }));
  await startStepping(playground);
  const slider = page.getByRole("slider", { name: "Step" });
  for (const [key, side] of Object.entries({ Home: "starts", End: "ends" })) {
    await slider.press(key);
    await expect(playground.panel).toContainText(`The record of this deopt ${side} here`);
    const [steps, instruction] = [await slider.getAttribute("max"), await current(playground).innerText()];
    await playground.click("Record four times as much");
    await expect(slider).not.toHaveAttribute("max", steps ?? "");
    await expect(playground.panel).not.toContainText("The record");
    expect(await current(playground).innerText()).toBe(instruction);
  }
  await slider.press("End");
  await expect(playground.panel).toContainText("as long as it can be");
  const shown = await playground.panel.innerText();
  await playground.open(new URL(await playground.share()).hash);
  expect(await playground.panel.innerText()).toBe(shown);
});

test("steps through a guard that was forced", async ({ playground }) => {
  await playground.open("#lesson=first-guard");
  await playground.click("What if it failed?");
  await startStepping(playground);
  await expect(playground.panel).toContainText("The guard was made to fail");
  expect((await playOn(playground)).at(-1)).toContain("increment, line 2");
});

// The front door, Help, and what a reader does with a lesson.
import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { FINDING_TOPICS } from "../../www/src/course/format.ts";
import { CONCEPTS } from "../../www/src/help/concepts.ts";
import { expect, linkTo, test } from "./fixtures.ts";
import { LESSONS } from "./lesson-files.ts";

const lessonOn = (page: Page) => page.getByRole("complementary", { name: "Lesson" });
const programOf = (wanted: string) => LESSONS.find(({ name }) => name === wanted)?.program ?? "";

test("each kind of finding has a lesson, and the glossary names only lessons that exist", () => {
  expect(LESSONS.flatMap(({ findings = [] }) => findings).sort()).toEqual(Object.keys(FINDING_TOPICS).sort());
  const names = LESSONS.map(({ name }) => name);
  expect(CONCEPTS.filter(({ lesson }) => lesson && !names.includes(lesson))).toEqual([]);
});

test("a first visit says what this is beside a deopt, and a later one remembers the progress", async ({
  playground,
  page,
}) => {
  await playground.open();
  await expect(page.getByRole("complementary")).toContainText("Bailout is a small but real engine");
  await expect(playground.fired).toContainText("overflow");
  await expect(playground.panel).toContainText("7000000000");
  await playground.run(programOf("welcome").replace("70000", "7"));
  await expect(page.getByRole("complementary")).toContainText("runs again at each change");
  await playground.click("Try your own code");
  await expect(playground.editor).toBeFocused();
  expect(await playground.source()).toBe("");

  await playground.choose("Welcome");
  await playground.click("Start the course");
  await playground.click("Next lesson →");
  await page.getByRole("radio", { name: "Yes, when the program ends" }).check();
  await playground.click(/^Try it/);
  await expect(lessonOn(page)).toContainText(
    /does not read your source.*not what you predicted.*No\. Compiling/s,
  );
  await expect(lessonOn(page).locator("ins")).toHaveText("+ for (let i = 0; i < 5; i++) {");
  await expect(page.getByRole("button", { name: "Undo the experiment" })).toBeFocused();

  await playground.open();
  await playground.click("Continue with lesson 3");
  await playground.click("Previous lesson");
  await expect(page.getByRole("radio", { name: "Yes, when the program ends" })).toBeChecked();
  await playground.click("All lessons");
  await expect(page.getByRole("dialog")).toContainText(/1 of \d+ done.*getting hot ✓ done/s);
  page.once("dialog", (dialog) => dialog.accept());
  await playground.click("Start again");
  await expect(page.getByRole("dialog")).not.toContainText("✓");
});

test("a term in a lesson or an explanation leads to its entry, and Help has keys and V8's differences", async ({
  playground,
  page,
}) => {
  const help = page.getByRole("dialog", { name: "Help" });
  const entry = help.locator(".wanted");
  await playground.open("#lesson=hidden-classes");
  const term = lessonOn(page)
    .getByRole("link", { name: "hidden class" })
    .or(lessonOn(page).getByRole("link", { name: "shape", exact: true }))
    .first();
  await term.press("Enter");
  await expect(entry).toContainText(/^shape.*which properties an object has/);
  await expect(entry).toBeInViewport();
  await page.keyboard.press("Escape");
  await expect(term).toBeFocused();
  await expect(page).toHaveURL(/#lesson=hidden-classes$/);

  await lessonOn(page).getByRole("link", { name: "wrong map" }).click();
  await expect(entry).toContainText(/^wrong map.*V8 says map/);
  await expect(entry).toBeInViewport();
  await playground.click("Close");
  await playground.panel.getByRole("link", { name: "interpreter" }).first().click();
  await entry.getByRole("link", { name: "bytecode" }).click();
  await expect(entry).toContainText(/^bytecode/);
  await help.getByRole("searchbox").fill("smi");
  await expect(help.getByRole("term").first()).toHaveText("small integer");
  await playground.click("Keys");
  await expect(help).toContainText("Ctrl+Enter");
  await playground.click("Differences from V8");
  const address = await help.getByRole("link", { name: "Every known difference" }).getAttribute("href");
  expect(await (await page.request.get(playground.site + address)).text()).toContain("Measured agreement");

  await playground.open("#term=guard");
  await entry.getByRole("link", { name: /^Lesson/ }).click();
  await expect(help).toHaveCount(0);
  await expect(lessonOn(page)).toContainText("A guard fails");
});

test("an exercise checks each run, and names what is in the way", async ({ playground, page }) => {
  const program = programOf("keep-it-optimized");
  const goals = page.getByRole("list", { name: "Goals" });
  const status = page.getByRole("status", { name: "Exercise" });
  await playground.open("#lesson=keep-it-optimized");
  await expect(goals).toContainText(
    /✓ The output.*✗ twice must be optimized.*✗ Nothing may deoptimize. Line 2 does/,
  );
  await playground.click("Hide text");
  await expect(goals).toBeHidden();
  await playground.click("Show a solution");
  await expect(status).toContainText("This solution meets");
  await playground.click("Back to the lesson's program");
  const dodges: [string, string, string][] = [
    ["twice(typedIn)", "twice(20)", "Its line 2 has 40 instead of 42"],
    ['const typedIn = "21";', 'const typedIn = 21; // const typedIn = "21";', "Put back const typedIn"],
    ["%OptimizeFunctionOnNextCall(twice);", "", "It ran only in the interpreter"],
    ["twice(typedIn))", "twice(21)); null.x", "must run to its end"],
  ];
  for (const [part, dodge, obstacle] of dodges) {
    await playground.run(program.replace(part, dodge));
    await expect(goals).toContainText(obstacle);
    await expect(status).toContainText("Not solved yet");
  }
  await expect(lessonOn(page)).not.toContainText("✓ done");
  await playground.run(program.replace("twice(typedIn)", "twice(+typedIn)"));
  await expect(status).toContainText("Solved");
  await page.reload();
  await expect(status).toContainText("Solved");
  await expect(lessonOn(page)).toContainText("✓ done");
});

test("a shared or embedded lesson keeps its text and its experiment", async ({ playground, page }) => {
  await playground.open("#lesson=first-guard");
  await playground.click(/^Try it/);
  await playground.settled();
  const { hash } = new URL(await playground.share());
  for (const query of ["", "?embed"]) {
    await playground.open(query + hash);
    await expect(lessonOn(page)).toContainText(/has seen only small integers.*Answer: It prints 31/s);
    await expect(lessonOn(page)).not.toContainText("an edit");
  }
  await playground.click("Undo the experiment");
  await expect(playground.output).toHaveText(/3\s+4/);

  await playground.open(linkTo({ source: "console.log(7)", lesson: { name: "gone" } }));
  await expect(playground.warning).toContainText("not its lesson");
  await expect(playground.output).toHaveText("7");
});

test("in a small window the lesson's buttons are in sight, and the next lesson starts at its top", async ({
  playground,
  page,
}) => {
  await playground.open("#lesson=first-guard");
  for (const [width, height] of [
    [683, 512],
    [844, 390],
    [390, 800],
  ] as const) {
    await page.setViewportSize({ width, height });
    await lessonOn(page).getByRole("radio").last().check();
    for (const name of [/^Try it/, "Next lesson →"])
      await expect(page.getByRole("button", { name }), `${width}`).toBeInViewport({ ratio: 0.99 });
    await playground.click("Next lesson →");
    await expect(lessonOn(page).getByRole("heading"), `${width}`).toBeInViewport({ ratio: 0.99 });
    await playground.click("Previous lesson");
  }
});

test("a lesson opens at what it discusses", async ({ playground, page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await playground.open("#lesson=shift-mask");
  for (const text of ["[0, 31] = Refine", "Word32Shl"])
    await expect(playground.listing.locator(".placed", { hasText: text })).toBeInViewport();
  await playground.picker.selectOption("safe-uint32");
  await expect(playground.headline).toContainText(/elsewhere\(\).*keep, line 6/);
});

test("axe finds nothing serious at the front door, in an exercise or in the drawers", async ({
  playground,
  page,
}) => {
  const serious = async (part: string) => {
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await axe.include(part).analyze();
    const bad = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    return bad.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  };
  await playground.open();
  expect(await serious(".banner")).toEqual([]);
  await playground.click("All lessons");
  expect(await serious("dialog")).toEqual([]);
  await page.emulateMedia({ colorScheme: "dark" });
  await playground.click("Exercise: one shape");
  await expect(page.getByRole("list", { name: "Goals" })).toContainText("✗");
  expect(await serious(".banner")).toEqual([]);
  await playground.click("Help");
  await page.getByRole("searchbox").fill("guard");
  expect(await serious("dialog")).toEqual([]);
});

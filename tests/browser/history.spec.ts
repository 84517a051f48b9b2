import { caseFile, expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

test("Back and Forward bring back each lesson and each edit, also after a reload", async ({
  playground,
  page,
}) => {
  await playground.open("#lesson=first-guard");
  const shown = [await playground.source(), "console.log('one')"];
  await playground.run("console.log('one')");
  await playground.picker.selectOption("overflow");
  shown.push(await playground.source(), "console.log('two')");
  await playground.run("console.log('two')");

  for (const source of shown.toReversed().slice(1)) {
    await page.goBack();
    await expect.poll(() => playground.source()).toBe(source);
  }
  await page.reload();
  for (const source of shown.slice(1)) {
    await page.goForward();
    await expect.poll(() => playground.source()).toBe(source);
  }
  await expect(playground.warning).toHaveCount(0);
});

test("each of two tabs reloads its own text, even of one draft", async ({ playground, page }) => {
  await playground.open();
  await playground.run("console.log('ours')");
  const other = new Playground(await page.context().newPage(), playground.site);
  await other.open();
  await other.run("console.log('theirs')");
  await page.reload();
  await expect(playground.output).toHaveText("ours");
  await playground.run("console.log('ours again')");
  await other.page.reload();
  await expect(other.output).toHaveText("theirs");
  await other.page.close();
});

test("Back and reload keep an experiment, the options, the tab and the step", async ({
  playground,
  page,
}) => {
  const leaveAndReturn = async (check: () => Promise<void>) => {
    await playground.fileMenu("New program");
    await page.goBack();
    await check();
    await page.reload();
    await check();
  };
  await playground.open("#lesson=truncation");
  await playground.click(/^Try it/);
  await playground.toggle("gvn");
  await playground.tab("x86");
  const experiment = await playground.source();
  await leaveAndReturn(async () => {
    await expect(page.getByRole("button", { name: /^Undo/ })).toBeVisible();
    expect(await playground.source()).toBe(experiment);
    await expect(page.getByRole("button", { name: /^Optimizer ?1/ })).toBeVisible();
    await expect(page.getByRole("tab", { name: "x86", selected: true })).toBeVisible();
  });

  await playground.open(linkTo({ source: caseFile("first-uint32-in-frame.js") }));
  await playground.click("Step through this deopt");
  const slider = playground.panel.getByRole("slider");
  await slider.press("ArrowLeft");
  const step = await slider.inputValue();
  await leaveAndReturn(() => expect(slider).toHaveValue(step));
});

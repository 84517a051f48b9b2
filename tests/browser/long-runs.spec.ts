import { expect, linkTo, test } from "./fixtures.ts";

test("streams and follows the output of an endless loop, and stops it", async ({ playground }) => {
  await playground.load(
    linkTo({ source: "for (let i = 1; i <= 500; i++) console.log('line', i); for (;;) {}" }),
  );
  await expect(playground.output).toContainText("line 500");
  await expect(playground.verdict).toHaveText("Running…");
  await expect.poll(() => playground.output.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(0);
  await playground.click("Stop");
  await expect(playground.verdict).toHaveText("Stopped");
  await expect(playground.output).toContainText("line 500");
  await playground.run("console.log('next')");
  await expect(playground.output).toHaveText("next");
});

test("stays usable while an endless loop prints, and an edit replaces the run", async ({ playground }) => {
  await playground.load(linkTo({ source: "for (let i = 0; ; i++) console.log('line', i);" }));
  await expect(playground.output).toContainText("line 1000");
  await playground.run("console.log('next')");
  await expect(playground.output).toHaveText("next");
});

test("shows the results first, then the check's progress, and can skip the check", async ({ playground }) => {
  // In x86 the loop is next to empty. The interpreter makes each of these arrays.
  const source = `function f(count) {
    let sum = 0;
    for (let i = 0; i < count; i++) { ${"sum = [sum, i][0] ^ 1;".repeat(10)} }
    return sum * 2;
  }
  console.log(f(2e7));`;
  await playground.load(linkTo({ source, options: { timeout: 0 }, view: { tab: "table" } }));
  await expect(playground.verdict).toContainText(/Checking against the interpreter… [1-9]\d?%/);
  await expect(playground.output).toHaveText("0");
  await playground.click("Table");
  await expect(playground.cells("sum").last()).toHaveText("unchecked");
  await playground.click("Skip");
  await expect(playground.verdict).toHaveText("Unchecked: the check was skipped");
  await expect(playground.cells("sum").last()).toHaveText("unchecked");
});

const ENDLESS = {
  "a regular expression that backtracks": "/^(a+)+$/.test('a'.repeat(100) + '!');",
  "a chain of promises": "(function again() { Promise.resolve().then(again); })();",
  "an interval": "setInterval(() => {}, 1000);",
};

for (const [name, endless] of Object.entries(ENDLESS)) {
  test(`${name} without end meets Stop and the time limit`, async ({ playground }) => {
    const source = `console.log("started"); ${endless}`;
    await playground.load(linkTo({ source }));
    await expect(playground.output).toContainText("started");
    await playground.click("Stop");
    await expect(playground.verdict).toHaveText("Stopped");
    await playground.open(linkTo({ source, options: { timeout: 0.5 } }));
    await expect(playground.verdict).toContainText("time limit of 0.5 s");
  });
}

test("Stop right after an edit leaves no earlier output, and another view does not undo it", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: "console.log('earlier')" }));
  for (const keys of [[], ["Control+Enter"]]) {
    await playground.run("console.log('earlier')");
    await playground.type("for (;;) {}");
    for (const key of keys) await page.keyboard.press(key);
    await playground.click("Stop");
    await expect(playground.verdict).toHaveText("Stopped");
    expect(await playground.printed()).toBe("");
  }
  await playground.tab("IR");
  await expect(playground.verdict).toHaveText("Stopped");
});

test("a view that needs another run leaves a benchmark's timings", async ({ playground }) => {
  const source =
    "function f(n) { return n + 1; }\nfor (let i = 0; i < 1e4; i++) f(i);\nconsole.log(Date.now());";
  await playground.open(linkTo({ source }));
  const timings = await playground.printed();
  await playground.tab("IR");
  await expect(playground.listing).toContainText("FrameState");
  expect(await playground.printed()).toBe(timings);
  await expect(playground.output).toContainText("what the first run printed");
  await playground.click("Run");
  await expect.poll(() => playground.printed()).not.toBe(timings);
});

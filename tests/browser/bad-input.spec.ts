import { expect, linkTo, test } from "./fixtures.ts";

test("names a syntax error and an unsupported feature in the editor", async ({ playground }) => {
  await playground.open();
  await playground.run("let a = 1;\nlet b = ;");
  await expect(playground.editor).toContainText(/Line 2, column 9: .*Unexpected token/);
  await expect(playground.verdict).toContainText("refused");
  await playground.run("\n  function* numbers() {}");
  await expect(playground.editor).toContainText(/Line 2, column 3: .*generator/i);
  await playground.run("console.log('mended')");
  await expect(playground.editor).not.toContainText("column");
});

test("shows an uncaught error with its stack, and keeps the output", async ({ playground }) => {
  await playground.open(linkTo({ source: "function f() {\n  null.x;\n}\nconsole.log('before');\nf();" }));
  await expect(playground.output).toContainText(/TypeError.*at f, line 2.*line 5.*before/s);
});

test("streams the output of an endless loop, and stops it", async ({ playground }) => {
  await playground.open();
  await playground.type("console.log('started'); for (;;) {}");
  await expect(playground.output).toHaveText("started");
  await playground.click("Stop");
  await expect(playground.verdict).toHaveText("Stopped");
  await playground.run("console.log('next')");
  await expect(playground.output).toHaveText("next");
});

test("stays usable while an endless loop prints, and an edit replaces the run", async ({ playground }) => {
  await playground.open();
  await playground.type("for (let i = 0; ; i++) console.log('line', i);");
  await expect(playground.output).toContainText("line 1000");
  await playground.run("console.log('next')");
  await expect(playground.output).toHaveText("next");
});

test("names the time limit", async ({ playground }) => {
  await playground.open(linkTo({ source: "for (;;) {}", options: { timeout: 0.2 } }));
  await expect(playground.output).toContainText(/time limit/i);
});

const FAULTS = {
  "stack overflow": { says: /call stack/, clock: "function deeper() { return deeper() + 1; }" },
  // The module's start function is one `unreachable`, the instruction in which a Rust panic ends.
  panic: {
    says: /Panic/,
    clock: `() => new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(
      [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 8, 1, 0, 10, 5, 1, 3, 0, 0, 11])))`,
  },
};
for (const [fault, { says, clock }] of Object.entries(FAULTS)) {
  test(`after a ${fault} in the worker, says so, keeps the source and runs on`, async ({
    playground,
    page,
  }) => {
    await playground.open();
    // The engine calls the clock from deep inside a run.
    for (const worker of page.workers()) await worker.evaluate(`void (performance.now = ${clock})`);
    await playground.run("console.log(Date.now())");
    await expect(playground.verdict).toContainText("crashed");
    await expect(playground.panel).toContainText(says);
    expect(await playground.source()).toBe("console.log(Date.now())");
    await playground.run("console.log(Date.now() > 0)");
    await expect(playground.output).toHaveText("true");
  });
}

test("says what is wrong with a permalink, and keeps the draft", async ({ playground, page }) => {
  await playground.open();
  await playground.run("console.log('mine')");
  const links = {
    damaged: linkTo({ source: "console.log('theirs')" }).slice(0, -6),
    "version 2": "#v2=AAAA",
    "1 MB": linkTo({ source: " ".repeat(2 ** 20 + 1) }),
  };
  for (const [cause, link] of Object.entries(links)) {
    await playground.open(link);
    await expect(page.getByRole("alert")).toContainText(cause);
    expect(await playground.source()).toBe("console.log('mine')");
  }
});

test("ignores a link's view where it makes no sense", async ({ playground }) => {
  const view = { tab: "constructor", compilation: 99, point: "length", pass: -3, form: [], later: true };
  await playground.open(linkTo({ source: "console.log(1)", view }));
  await expect(playground.headline).toHaveText("Nothing was optimized");
});

test("a link's source, output and note are only text", async ({ playground, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  await playground.open(
    linkTo({ source: `console.log("${markup}"); throw "${markup}"`, note: `**${markup}**` }),
  );
  await expect(page.getByRole("complementary")).toContainText(markup);
  expect(await playground.printed()).toBe(`${markup}\n`);
  await expect(page.locator("img[src]")).toHaveCount(0);
});

test("refuses a file that is not UTF-8, and keeps the source", async ({ playground, page }) => {
  await playground.open();
  const before = await playground.source();
  const buffer = Buffer.from("\ufeffconsole.log(1)", "utf16le");
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "wide.js", mimeType: "text/javascript", buffer });
  await expect(page.getByRole("alert")).toContainText("Cannot open wide.js: it is not UTF-8");
  expect(await playground.source()).toBe(before);
});

test("a deep structure is a RangeError, not the end of the worker's stack", async ({ playground }) => {
  await playground.open();
  await playground.run(`let deep = [];
for (let i = 0; i < 1e4; i++) deep = [deep];
let caught = 0;
for (const walk of [
  () => JSON.stringify(deep),
  () => JSON.parse("[".repeat(1e4) + "]".repeat(1e4), (key, value) => value),
  () => deep.join(),
  () => console.dir(deep, { depth: null }),
]) try { walk(); } catch (error) { caught += error instanceof RangeError; }
console.log("caught", caught);`);
  await expect(playground.output).toContainText("caught 4");
});

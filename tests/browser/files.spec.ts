import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { bailout, expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

const MAIN = `import { total } from "./lib/total.js";
import { square } from "./square.ts";
square(2);
%OptimizeFunctionOnNextCall(square);
console.log(total([3, 100000]));`;
const FILES = {
  "square.ts": "// Overflows.\nexport function square(n: number): number {\n  return n * n;\n}",
  "lib/total.js": `import { square } from "../square.ts";
export const total = (list) => list.reduce((sum, n) => sum + square(n), 0);`,
};
const PROGRAM = { source: MAIN, files: FILES, options: { main: "main.js" } };
const OUTPUT = "10000000009";

test("a program of three files is written, shared, and opened in a new profile and the CLI", async ({
  playground,
  browser,
}) => {
  await playground.open();
  await playground.run(MAIN);
  await expect(playground.output).toContainText("./lib/total.js");
  for (const [name, text] of Object.entries(FILES)) {
    await playground.addFile(name);
    await playground.run(text);
  }
  await expect(playground.output).toHaveText(OUTPUT);
  const link = await playground.share();

  const other = new Playground(await browser.newPage(), playground.site);
  await other.open(new URL(link).hash);
  await expect(other.files).toHaveText(["main.js", "square.ts", "lib/total.js"]);
  await expect(other.shownFile).toHaveText("lib/total.js");
  await expect(other.output).toHaveText(OUTPUT);
  await expect(other.headline).toContainText("line 3 of square.ts");
  for (const [name, text] of Object.entries({ "main.js": MAIN, ...FILES })) {
    await other.tab(name);
    expect(await other.source()).toBe(text);
  }
  await other.page.close();
  expect(bailout(["run", link]).stdout).toBe(`${OUTPUT}\n`);
});

test("marks and selections lead to their file, and typing never does", async ({ playground, page }) => {
  await playground.open(linkTo(PROGRAM));
  await expect(playground.shownFile).toHaveText("square.ts");
  await expect(playground.editor.locator(".fired-line")).toContainText("return n * n");
  expect((await new AxeBuilder({ page }).include(".source").analyze()).violations).toEqual([]);

  await playground.tab("main.js");
  await expect(playground.fired).toHaveCount(0);
  await playground.run(`${MAIN}\nconsole.log("more");`);
  await expect(playground.output).toContainText("more");
  await expect(playground.shownFile).toHaveText("main.js");

  await page.getByRole("table", { name: "Deopt points" }).getByRole("button", { name: "overflow" }).click();
  await expect(playground.shownFile).toHaveText("square.ts");
  await expect(playground.fired).toHaveCount(1);

  await playground.tab("main.js");
  await playground.editor.press("ControlOrMeta+z");
  expect(await playground.source()).toBe(MAIN);
  await playground.tab("Compare");
  await expect(playground.listing).toContainText("imul");
});

test("an error and each line of its stack lead to their file", async ({ playground }) => {
  const files = { "fail.js": "\nexport function fail() { null.x; }" };
  await playground.open(
    linkTo({ source: `import { fail } from "./fail.js";\n\nfail();`, files, options: PROGRAM.options }),
  );
  await expect(playground.shownFile).toHaveText("fail.js");
  await expect(playground.editor).toContainText(/Line 2, column \d+: Uncaught TypeError/);
  await playground.click("line 3 of main.js");
  await expect(playground.shownFile).toHaveText("main.js");
  await expect(playground.editor.locator(".lit").first()).toContainText("fail");
  await expect(playground.editor).not.toContainText("TypeError");
});

test("files are renamed and removed, and the draft keeps them all", async ({ playground, page }) => {
  await playground.open(linkTo(PROGRAM));
  await playground.tab("main.js");
  await playground.rename("square.ts");
  await expect(playground.warning).toContainText("another file has that name");
  await playground.rename("<b>start.mjs");
  await playground.addFile("extra.js");
  await playground.run("console.log('extra')");
  await expect(page.getByText("This file did not run")).toBeVisible();

  await page.reload();
  await expect(playground.output).toHaveText(OUTPUT);
  await expect(playground.files).toHaveText(["<b>start.mjs", "square.ts", "lib/total.js", "extra.js"]);
  await playground.tab("extra.js");
  await playground.click("Start here instead");
  await expect(playground.output).toHaveText("extra");
  page.once("dialog", (dialog) => dialog.accept());
  await playground.click("Remove");
  await expect(playground.files).toHaveText(["<b>start.mjs", "square.ts", "lib/total.js"]);
  await expect(playground.output).toHaveText(OUTPUT);
});

test("pasted TypeScript still runs when a file is added", async ({ playground }) => {
  await playground.open(linkTo({ source: "const n: number = 7;\nconsole.log(n);" }));
  await playground.addFile("more.ts");
  await playground.settled();
  await expect(playground.files).toHaveText(["main.ts", "more.ts"]);
  await expect(playground.output).toHaveText("7");
});

test("several dropped files open as a program, or join the open one", async ({ playground, page }) => {
  await playground.open();
  await playground.drop("open", {
    "a.cjs": "\ufeffexports.a = require('./b.json').b + require('./c.cjs');\r\n",
    "b.json": '{ "b": 1 }',
    "start.cjs": "console.log(require('./a.cjs').a);",
  });
  await expect(playground.files).toHaveText(["start.cjs", "a.cjs", "b.json"]);
  await expect(playground.output).toContainText("./c.cjs");
  page.once("dialog", (dialog) => dialog.accept());
  await playground.drop("add", { "c.cjs": "module.exports = 20;", "b.json": '{ "b": 2 }' });
  await expect(playground.output).toHaveText("22");
  await expect(playground.files).toHaveCount(4);
});

test("a dropped folder keeps its paths, and `bailout link` packs the same", async ({ playground, page }) => {
  const app = mkdtempSync(join(tmpdir(), "bailout-"));
  for (const [name, text] of Object.entries({
    ...FILES,
    "main.js": MAIN,
    "notes.txt": "",
    "site/index.html": "",
    ".git/a.js": "",
  })) {
    mkdirSync(dirname(join(app, name)), { recursive: true });
    writeFileSync(join(app, name), text);
  }
  await playground.open();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [app], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 400, data });
  }
  await expect(playground.output).toHaveText(OUTPUT);
  const names = async () => (await playground.files.allTextContents()).sort();
  expect(await names()).toEqual(["lib/total.js", "main.js", "square.ts"]);

  await playground.fileMenu("New program");
  const chooser = page.waitForEvent("filechooser");
  await playground.fileMenu("Open a folder…");
  await (await chooser).setFiles(app);
  await expect(playground.output).toHaveText(OUTPUT);
  expect(await names()).toEqual(["lib/total.js", "main.js", "square.ts"]);
  await expect(playground.picker).toContainText(`Draft: ${basename(app)}`);

  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 400,
      data: { ...data, files: [join(app, "site")] },
    });
  }
  await expect(playground.warning).toContainText("Cannot open the folder site: there is only a web page");

  await playground.open(bailout(["link", join(app, "main.js")]).stdout.trim());
  rmSync(app, { recursive: true });
  await expect(playground.output).toHaveText(OUTPUT);
  expect(await names()).toEqual(["lib/total.js", "main.js", "square.ts"]);
});

test("a dropped web page or picture is called what it is, and leaves the source alone", async ({
  playground,
}) => {
  await playground.open(linkTo({ source: "console.log(1)" }));
  for (const [name, cause] of Object.entries({
    "index.html": "it is a web page",
    "saved.js": "it is a web page",
    "cat.png": "it is not a JavaScript or TypeScript file",
  })) {
    await playground.drop("open", { [name]: "<!DOCTYPE html><script>f()</script>" });
    await expect(playground.warning).toContainText(`Cannot open ${name}: ${cause}`);
  }
  expect(await playground.source()).toBe("console.log(1)");
  await playground.drop("open", { "index.html": "<p>", "app.js": "console.log(2)" });
  await expect(playground.output).toHaveText("2");
  await expect(playground.warning).toContainText("left out index.html");
});

test("code that `eval` made is shown, and cannot be edited", async ({ playground }) => {
  const made = "function square(n) { return n * n; }";
  const source = `(0, eval)("${made}");\nsquare(2); %OptimizeFunctionOnNextCall(square); square(1e5);`;
  await playground.open(linkTo({ source }));
  await expect(playground.shownFile).toContainText("eval");
  await expect(playground.fired).toHaveCount(1);
  await playground.type("0");
  expect(await playground.source()).toBe(made);
  await playground.tab("main.js");
  expect(await playground.source()).toBe(source);
});

test("a program may have 2,000 files", async ({ playground }) => {
  const files = (count: number) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.js`, `console.log("ran ${n}")`]));
  await playground.open();
  await playground.drop("open", files(2001));
  await expect(playground.warning).toContainText("the limit is 2,000 files");
  await playground.drop("open", files(2000));
  await expect(playground.output).toHaveText("ran 0");
  await playground.click("Add a file");
  await expect(playground.warning).toContainText("at most 2,000 files");
});

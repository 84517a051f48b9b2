import { readdirSync } from "node:fs";
import { languageOf } from "../../www/src/editor/language.ts";
import { caseFile, expect, linkTo, test } from "./fixtures.ts";

test("the editor's parser takes V8's natives for calls, and a remainder for a remainder", () => {
  const nodesOf = (source: string, name = "a.js") => languageOf(name).parser.parse(source).toString();
  const sources = readdirSync(new URL("../cases", import.meta.url))
    .filter((name) => name.endsWith(".js"))
    .map(caseFile)
    .filter((source) => source.includes("%Optimize"));
  expect(sources.length).toBeGreaterThan(50);
  for (const source of sources)
    expect(nodesOf(source), source).toBe(nodesOf(source.replace(/%(?=[A-Z]\w+\()/g, "_")));
  expect(nodesOf("if (a) %Foo(b); else return %Bar(c as T, !%Baz());", "a.ts")).not.toMatch(/⚠|ArithOp/);
  expect(nodesOf("a %Number(b)")).toContain("ArithOp");
});

test("the editor parses JavaScript, and TypeScript in a .ts file", async ({ playground }) => {
  const source = "const n = { if: 8 }.if / 2 / /a'/.source.length;";
  await playground.open(linkTo({ source, files: { "a.ts": "interface A { n: number }" } }));
  await expect(playground.editor.locator(".token-number")).toHaveText(["8", "2"]);
  await expect(playground.editor.locator(".token-keyword")).toHaveText(["const"]);
  await expect(playground.editor.locator(".token-string").last()).toHaveText("/a'/");
  await playground.tab("a.ts");
  await expect(playground.editor.locator(".token-keyword")).toHaveText(["interface"]);
});

test("typing closes brackets and indents as the file does, also around V8's natives", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: "" }));
  for (const unit of ["\t", "    "]) {
    const start = `/**\n * a\n * b\n */\nfunction f() {\n${unit}return 1;\n}\n`;
    await playground.type(start);
    await page.keyboard.type("if (f([1])) {\nf()\n%DeoptimizeNow()\nf('a");
    expect(await playground.source()).toBe(
      `${start}if (f([1])) {\n${unit}f()\n${unit}%DeoptimizeNow()\n${unit}f('a')\n}`,
    );
    await page.keyboard.press("Tab");
    expect(await playground.source()).toContain(`\n${unit}${unit}f('a')`);
    await page.keyboard.press("Shift+Tab");
    expect(await playground.source()).toContain(`\n${unit}f('a')`);
  }
  for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
  await expect(playground.editor).not.toBeFocused();
});

test("finds and replaces", async ({ playground, page }) => {
  await playground.open(linkTo({ source: "console.log('cat', 'cat');" }));
  await playground.editor.press("ControlOrMeta+f");
  await page.keyboard.type("cat");
  await expect(playground.editor.locator(".cm-searchMatch")).toHaveCount(2);
  await page.keyboard.press("Escape");
  await playground.click("Find");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("dog");
  await playground.click("replace all");
  await expect(playground.output).toHaveText("dog dog");
});

test("an error's link moves the caret there each time, even to a folded source", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: `${"//\n".repeat(200)}  missing;` }));
  for (const isFolded of [false, true]) {
    await playground.editor.press("ControlOrMeta+Home");
    if (isFolded) await playground.click("Fold Source");
    await playground.output.getByRole("button", { name: "line 201" }).click();
    await expect(playground.editor).toBeFocused();
    await expect(page.locator(".cm-line", { hasText: "missing" })).toBeInViewport();
  }
  await page.keyboard.type("var ");
  await expect(page.locator(".cm-line").last()).toHaveText("  var missing;");
});

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { bailout, expect, linkTo, test } from "./fixtures.ts";
import type { Playground } from "./playground.ts";

// Both engines fail the guard of `get`. Node's small integers are wider, and V8 does not keep a uint32 raw.
const SOURCE = `function get(o) { return o.x; }
function wide(n) { return n + 1; }
function shift(n, o) { const u = n >>> 0; o.x++; return (u ^ o.x) & 1; }
function train(f, usual, surprise, o = { x: 0 }) {
  %PrepareFunctionForOptimization(f); f(usual, o); f(usual, o);
  %OptimizeFunctionOnNextCall(f); f(usual, o); f(surprise, o);
}
train(get, { x: 1 }, { y: 1, x: 2 }); train(wide, 1, 2 ** 30 + 5); train(shift, 1, -1);`;

function onNode(): { log: string; trace: string } {
  const cwd = mkdtempSync(join(tmpdir(), "bailout-"));
  writeFileSync(join(cwd, "a.js"), SOURCE);
  const flags = [
    "--allow-natives-syntax",
    "--trace-deopt-verbose",
    "--log-deopt",
    "--no-logfile-per-isolate",
  ];
  const trace = spawnSync(process.execPath, [...flags, "a.js"], { cwd, encoding: "utf8" }).stdout;
  const log = readFileSync(join(cwd, "v8.log"), "utf8");
  rmSync(cwd, { recursive: true });
  return { log, trace };
}

async function expectAllThree({ panel }: Playground) {
  await expect(panel.locator("tbody tr")).toHaveText([
    /line 1.*V8 too.*wrong map.*wrong map/,
    /line 2.*only here.*not a Smi/,
    /line 3.*only V8.*lost precision/,
  ]);
}

test("a link from --against node marks each deopt, and shows V8's own", async ({ playground, page }) => {
  await playground.open(bailout(["link", "--against", "node", "-"], SOURCE).stdout.trim());
  await expect(playground.headline).toContainText("V8 too");
  await expect(playground.fired).toHaveText([/V8 too/, /only here/]);
  await expect(playground.editor.locator(".chip.v8")).toHaveText(["only V8: lost precision"]);
  await playground.tab("V8");
  await expectAllThree(playground);
  expect((await new AxeBuilder({ page }).include(".inspector").analyze()).violations).toEqual([]);
  await playground.click("not a Smi");
  await expect(playground.headline).toContainText("only here");

  await playground.run(`${SOURCE} `);
  await expect(playground.headline).not.toContainText(/V8 too|only here/);
});

test("a dropped v8.log and a pasted trace give the same list", async ({ playground, page }) => {
  const { log, trace } = onNode();
  await playground.open(linkTo({ source: SOURCE }));
  await playground.drop("open", { "isolate-0x1-2-v8.log": log });
  await expectAllThree(playground);
  await playground.click("Remove V8's list");
  await page.getByLabel("Paste what").fill(trace);
  await playground.click("Compare");
  await expectAllThree(playground);
});

test("a log of another program, or no log at all, is named as that", async ({ playground }) => {
  await playground.open(linkTo({ source: `\n${SOURCE}` }));
  await playground.drop("add", { "v8.log": "<b>hello</b>" });
  await expect(playground.warning).toContainText("Cannot read v8.log: it is neither");
  await playground.drop("add", { "v8.log": onNode().log });
  await expect(playground.headline).toHaveText("V8's list does not fit this source");
  await expect(playground.fired.first()).not.toContainText(/V8 too|only here/);
});

test("the page links to the list of differences from V8", async ({ playground, page }) => {
  await playground.open(linkTo({ source: "1", view: { tab: "v8" } }));
  const [manual] = await Promise.all([
    page.waitForEvent("popup"),
    page.getByText("where they differ").click(),
  ]);
  await expect(manual.getByRole("heading", { name: "Measured agreement" })).toBeVisible();
  await manual.close();
});

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { bailout, caseFile, expect, linkTo, test } from "./fixtures.ts";

const UINT32 = caseFile("first-uint32-in-frame.js");

test("opens on an example that has run, and reruns as you type", async ({ playground }) => {
  await playground.open("#lesson=same-bits");
  await expect(playground.verdict).toHaveText(
    "✓ x86 matches the interpreter: output, final state and 1 rebuilt frame",
  );
  await expect(playground.headline).toContainText("overflow");
  await playground.run("console.log(6 * 7); console.error('apart')");
  await expect(playground.output.locator("pre")).toHaveText(["42", "apart"]);
  await expect(playground.headline).toHaveText("Nothing was optimized");
});

test("Chromium and the CLI give the same output and report", async ({ playground }) => {
  await playground.open();
  for (const name of ["loop-overflow", "minus-zero", "string-arrives", "uint32-in-frame"]) {
    const [source, expected] = [caseFile(`first-${name}.js`), caseFile(`first-${name}.out`)];
    await playground.run(source);
    expect(await playground.printed()).toBe(expected);

    const file = test.info().outputPath("report.json");
    // A script's folder is a string on the heap, and so moves addresses. In the package that folder is the root.
    const cli = bailout(["run", "-", "--report", file, "--print", "bytecode,ir,cps,asm"], source, "/");
    expect([cli.status, cli.stdout]).toEqual([0, expected]);
    const inChromium = await playground.page.evaluate(
      async ({ source, url }) => {
        const engine: typeof import("bailout") = await import(url);
        await engine.default();
        return engine.run(source, { listings: ["bytecode", "ir", "cps", "asm"] });
      },
      { source, url: new URL("../pkg/bailout.js", playground.site).href },
    );
    expect(inChromium.deopts.length).toBeGreaterThan(0);
    expect(inChromium).toEqual(JSON.parse(readFileSync(file, "utf8")));
  }
});

test("shows overflow at n * n, and u rebuilt from unsigned bits, or wrongly with untyped frames", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: UINT32, view: { frames: "table" } }));
  await expect(playground.headline).toHaveText(/overflow · eager · mix, line 4/);
  expect((await page.locator(".site.fired").allTextContents()).join("")).toBe("n * n");
  await expect(playground.fired).toHaveText([/overflow · fired/]);
  await expect(playground.cells("u")).toHaveText([/e[a-z]{2}/, "uint32", "0xffffffff", "4294967295", "✓"]);
  await expect(playground.cells("x")).toHaveText([/optimized out/]);
  await expect(playground.panel).toContainText(
    /only small integers.*32-bit integer.*n was 100000.*would compute with doubles.*once/,
  );

  await playground.toggle("untyped-frames");
  await expect(playground.verdict).toContainText(/Mismatch in u/);
  await expect(playground.cells("u")).toHaveText([
    /./,
    "int32",
    "0xffffffff",
    "-1",
    "✗ should be 4294967295",
  ]);
});

test("a point that never fired is marked, can be selected and can be forced", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: UINT32, view: { frames: "table" } }));
  await page.locator(".cm-line", { hasText: "const u" }).locator(".site").first().click();
  await expect(playground.headline).toHaveText(/line 3.*never fired/);
  await expect(playground.cells("x")).toHaveText([/./, "tagged"]);
  await playground.click("What if it failed?");
  await expect(playground.headline).toHaveText(/line 3.*forced/);
  await expect(playground.cells("x")).toHaveText([/./, "tagged", "0xfffffffe", "-1", "✓"]);
  await playground.click("Stop forcing it");
  await playground.settled();
  await expect(playground.headline).toHaveText(/line 3.*never fired/);
  await expect(page.getByRole("button", { name: "What if it failed?" })).toBeFocused();
  await playground.click("Show the run's deopt");
  await expect(playground.headline).toContainText("overflow");
});

test("objdump reads the downloaded bytes as the listing does", async ({ playground, page }) => {
  test.skip(!spawnSync("objdump", ["--info"]).stdout?.includes("i386"), "no objdump for i386 is installed");
  await page.setViewportSize({ width: 1440, height: 4000 });
  await playground.open(linkTo({ source: UINT32, view: { tab: "x86" } }));
  const download = page.waitForEvent("download");
  await playground.click("Download the bytes");
  const options = ["-D", "-b", "binary", "-m", "i386", "-M", "intel", "--insn-width=16"];
  const { stdout } = spawnSync("objdump", [...options, await (await download).path()], { encoding: "utf8" });
  const theirs = [...stdout.matchAll(/^ *(\w+):\t([\w ]+?) *\t(.*)$/gm)].map(([, pc, bytes, text]) => ({
    pc,
    bytes,
    text,
  }));

  const column = (name: string) => playground.listing.locator(name).allTextContents();
  const gist = (text = "") => [
    text.split(" ")[0],
    ...(text.match(/\b(e[abcd]x|e[sd]i|e[sb]p|xmm\d)\b/g) ?? []),
  ];
  expect(theirs.length).toBeGreaterThan(10);
  expect(await column(".pc")).toEqual(theirs.map(({ pc }) => pc?.padStart(4, "0")));
  expect(await column(".bytes")).toEqual(theirs.map(({ bytes }) => bytes));
  expect((await column(".instruction")).map(gist)).toEqual(theirs.map(({ text }) => gist(text)));
});

test("marks the right characters after a byte-order mark, CRLF, tabs and emoji", async ({
  playground,
  page,
}) => {
  const source =
    "\ufefffunction é(n) {\r\n\treturn ['😀😀', n * n];\r\n}\r\né(2); %OptimizeFunctionOnNextCall(é); é(1e5)";
  await playground.open(linkTo({ source }));
  expect((await page.locator(".site.fired").allTextContents()).join("")).toBe("n * n");
});

test("an async generator deoptimizes after an await, with its variables in the table", async ({
  playground,
}) => {
  await playground.open();
  await playground.run(`async function* squares(numbers) {
  let count = 0;
  for (let i = 0; i < numbers.length; i++) {
    const n = await numbers[i];
    count++;
    yield n * n + count;
  }
}
async function print(numbers) {
  for await (const square of squares(numbers)) console.log(square);
}
print([1, 2]).then(() => {
  %OptimizeFunctionOnNextCall(squares);
  return print([3, 100000]);
});`);
  expect(await playground.printed()).toBe("2\n6\n10\n10000000002\n");
  await expect(playground.headline).toContainText("overflow · eager · squares, line 6");
  await expect(playground.editor.locator(".fired-line")).toContainText("yield n * n + count");
  await playground.click("Table");
  for (const [name, value] of Object.entries({ n: "100000", count: "2", i: "1", numbers: "[ 3, 100000 ]" })) {
    await expect(playground.cells(name).nth(3)).toHaveText(value);
    await expect(playground.cells(name).nth(4)).toContainText("✓");
  }
  await expect(playground.verdict).toContainText("final state and 1 rebuilt frame");
  await playground.click("Step through this deopt");
  await expect(playground.headline).toContainText("squares, line 6");
});

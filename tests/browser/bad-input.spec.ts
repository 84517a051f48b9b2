import { expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

test("names a syntax error and an unsupported feature in the editor", async ({ playground }) => {
  await playground.open();
  await playground.run("let a = 1;\nlet b = ;");
  await expect(playground.editor).toContainText(/Line 2, column 9: .*Unexpected token/);
  await expect(playground.verdict).toContainText("refused");
  await playground.run("\n  @sealed class A {}");
  await expect(playground.editor).toContainText(/Line 2, column 3: .*decorator/i);
  await playground.run("console.log('mended')");
  await expect(playground.editor).not.toContainText("column");
});

test("shows an uncaught error with its stack, and keeps the output", async ({ playground }) => {
  await playground.open(linkTo({ source: "function f() {\n  null.x;\n}\nconsole.log('before');\nf();" }));
  await expect(playground.output).toContainText(/TypeError.*at f, line 2.*line 5.*before/s);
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

test("says what is wrong with a permalink, and keeps the draft", async ({ playground }) => {
  await playground.open();
  await playground.run("console.log('mine')");
  const links = {
    damaged: linkTo({ source: "console.log('theirs')" }).slice(0, -6),
    "version 2": "#v2=AAAA",
  };
  for (const [cause, link] of Object.entries(links)) {
    await playground.open(link);
    await expect(playground.warning).toContainText(cause);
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
    linkTo({ source: `console.log("${markup}"); throw "${markup}"`, note: `**${markup}** \`\` \`a\` \`\`` }),
  );
  await expect(page.getByRole("complementary")).toContainText(markup);
  await expect(page.getByRole("complementary").locator("code")).toHaveText("`a`");
  expect(await playground.printed()).toBe(`${markup}\n`);
  await expect(page.locator("img[src]")).toHaveCount(0);
});

test("refuses a file that is not UTF-8, and keeps the source", async ({ playground }) => {
  await playground.open();
  const before = await playground.source();
  await playground.upload("wide.js", Buffer.from("\ufeffconsole.log(1)", "utf16le"));
  await expect(playground.warning).toContainText("Cannot open wide.js: it is not UTF-8");
  expect(await playground.source()).toBe(before);
});

test("the Content-Security-Policy forbids inline code, eval and other origins, in the workers too", async ({
  page,
  site,
}) => {
  // The `playground` fixture would fail on these breaches.
  await new Playground(page, site).open();
  // The test's own server, under another name.
  const elsewhere = site.replace("127.0.0.1", "localhost");
  const attempts = (url: string) =>
    new Promise((resolve) => {
      const forbidden: string[] = [];
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (forbidden.push(effectiveDirective) === 2) resolve(forbidden.sort());
      });
      // The policy does not bind the debugger's own call.
      setTimeout(() => {
        fetch(url, { mode: "no-cors" }).catch(() => {});
        setTimeout("0");
      });
    });
  expect(page.workers()).not.toEqual([]);
  expect(await page.evaluate(attempts, elsewhere)).toEqual(["connect-src", "script-src"]);
  for (const worker of page.workers()) {
    expect(await worker.evaluate(attempts, elsewhere)).toEqual(["connect-src", "script-src"]);
  }
  await expect(page.addScriptTag({ content: "document.title = 'ran'" })).rejects.toThrow(
    /Content Security Policy/,
  );
});

test("a program sees nothing of the page", async ({ playground }) => {
  const source = `console.log(["window", "document", "postMessage", "localStorage"].filter((name) => name in globalThis));
    fetch("icon.svg");`;
  await playground.open(linkTo({ source }));
  await expect(playground.output).toContainText(/fetch.* is not supported/);
  expect(await playground.printed()).toBe("[]\n");
});

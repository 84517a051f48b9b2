import { readFileSync } from "node:fs";
import { expect, linkTo, test } from "./fixtures.ts";

test("the editor works while the engine loads, beside a progress bar", async ({ playground, page }) => {
  const { length } = readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url));
  const session = await page.context().newCDPSession(page);
  const limitSpeed = (downloadThroughput: number) =>
    session.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput,
      uploadThroughput: -1,
    });
  await session.send("Network.enable");
  await limitSpeed(length / 20);
  await playground.load("");
  const bar = page.getByRole("progressbar");
  await expect(bar).toHaveAttribute("value", /^0\.\d+$/);
  await playground.type("console.log('early')");
  await expect(playground.verdict).toContainText("Loading the engine");
  await limitSpeed(-1);
  await expect(playground.output).toHaveText("early");
  await expect(bar).toHaveCount(0);
  await session.detach();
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

import { readFileSync } from "node:fs";
import { expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";
import { serveSite } from "./site.ts";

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

test("a failed download of the engine is named, and tried again with the link kept", async ({
  playground,
  page,
}) => {
  const failOnce = () => page.route("**/*.wasm", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await failOnce();
  await playground.load(linkTo({ source: "console.log('linked')" }));
  await expect(playground.warning).toContainText("could not be downloaded (HTTP 503)");
  await playground.click("Try again");
  await expect(playground.output).toHaveText("linked");

  await failOnce();
  await playground.load("#lesson=overflow");
  await expect(playground.warning).toContainText("could not be downloaded");
  await playground.run("console.log('edited')");
  await expect(playground.output).toHaveText("edited");
  await expect(playground.warning).toHaveCount(0);
  await playground.toggle("gvn");
});

test("one instance of the engine reads a link, runs it and writes another", async ({ playground, page }) => {
  let started = 0;
  const count = () => started++;
  page.on("worker", count);
  await playground.open(linkTo({ source: "console.log(1)" }));
  await playground.share();
  page.off("worker", count);
  expect(started).toBe(1);
});

test("the offline copy is used when the host answers 503, or not at all", async ({ browser }) => {
  let trouble: "503" | "silence" | undefined;
  const host = await serveSite((response) => {
    if (trouble === "503") response.writeHead(503).end("Service unavailable");
    return trouble !== undefined;
  });
  const playground = new Playground(await browser.newPage(), host.site);
  await playground.open(linkTo({ source: "console.log('kept')" }));
  await playground.page.evaluate(() => navigator.serviceWorker.ready);
  for (trouble of ["503", "silence"] as const) {
    await playground.page.reload();
    await expect(playground.output, trouble).toHaveText("kept");
  }
  await playground.page.close();
  host.close();
});

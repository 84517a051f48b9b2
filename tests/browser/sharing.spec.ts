import { bailout, caseFile, expect, linkTo, test } from "./fixtures.ts";
import { Playground } from "./playground.ts";

const UINT32 = caseFile("first-uint32-in-frame.js");

test("a permalink shows a new profile the same source, options, point and note", async ({
  playground,
  page,
  browser,
}) => {
  await playground.open();
  await playground.run(UINT32);
  await playground.toggle("licm");
  await page.getByRole("table", { name: "Deopt points" }).getByRole("button").first().click();
  await expect(playground.headline).toContainText("never fired");
  await playground.click("Share");
  await page.getByLabel("Your note").fill("Look at `u`.");
  await page.keyboard.press("Escape");
  const link = await playground.share();

  const other = new Playground(await browser.newPage(), playground.site);
  await other.open(new URL(link).hash);
  expect(await other.source()).toBe(UINT32);
  await expect(other.headline).toHaveText((await playground.headline.textContent()) ?? "");
  await expect(other.page.getByRole("complementary")).toContainText("Look at u.");
  await other.click(/^Optimizer/);
  await expect(other.page.getByRole("checkbox", { name: /^licm/ })).not.toBeChecked();
  await expect(other.page.getByRole("checkbox", { name: /^gvn/ })).toBeChecked();
  await other.page.close();

  expect(bailout(["run", link]).stdout).toBe(caseFile("first-uint32-in-frame.out"));
});

test("a permalink holds the tab, the pass and the selected row", async ({ playground, page }) => {
  await playground.open("#lesson=same-bits");
  await playground.tab("IR");
  await page.getByLabel("Pass", { exact: true }).selectOption({ index: 1 });
  await playground.listing
    .getByRole("option")
    .filter({ hasText: /Shift|Shr/ })
    .first()
    .click();
  const marked = await playground.listing.locator(".placed").allTextContents();
  await playground.open(new URL(await playground.share()).hash);
  await expect(page.getByLabel("Pass", { exact: true })).toHaveValue("1");
  await expect(playground.listing.locator(".placed")).toHaveText(marked);
  expect((await playground.editor.locator(".lit").allTextContents()).join("")).toBe("x >>> 0");
});

test("opens a link from the CLI", async ({ playground }) => {
  await playground.open(bailout(["link", "-", "--bug", "untyped-frames"], UINT32).stdout.trim());
  await expect(playground.verdict).toContainText("Mismatch");
});

test("the embed snippet works in another site's page", async ({ playground, page }) => {
  await playground.open(linkTo({ source: UINT32 }));
  await playground.click("Share");
  const snippet = await page.getByLabel("Embed in a page").inputValue();
  await page.goto(new URL("/blog", playground.site.replace("127.0.0.1", "localhost")).href);
  // As earlier releases wrote it.
  const older = snippet.replace(/ allow=".*?"/, "");
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), older);
  const frame = page.frameLocator("iframe");
  await expect(frame.getByRole("tabpanel")).toContainText("4294967295");
  await expect(frame.getByLabel("Lesson or draft")).toHaveCount(0);
  expect(snippet).toContain('allow="clipboard-write"');
  await expect(frame.getByRole("link", { name: "Open" })).toHaveAttribute("href", /\/site\/#v1=/);
  await frame.getByRole("button", { name: "Copy as Markdown" }).click();
  await expect.poll(() => playground.clipboard()).toContain("| u |");
});

test("a link with the punctuation of its sentence after it opens", async ({ playground }) => {
  await playground.open(`${linkTo({ source: "console.log('whole')" })}).`);
  await expect(playground.output).toHaveText("whole");
  await playground.open("#lesson=overflow.");
  await expect(playground.picker).toHaveValue("overflow");
  await expect(playground.warning).toHaveCount(0);
});

test("copies a table as Markdown", async ({ playground }) => {
  await playground.open(linkTo({ source: UINT32 }));
  await playground.click("Copy as Markdown");
  await expect
    .poll(() => playground.clipboard())
    .toMatch(/^\| u \| \S+ \| uint32 \| 0xffffffff \| 4294967295 \| ✓ \|$/m);
});

test("opens a chosen file and a dropped one", async ({ playground, page }) => {
  await playground.open();
  const chooser = page.waitForEvent("filechooser");
  await playground.fileMenu("Open files…");
  const buffer = Buffer.from("\ufeffconsole.log('chosen')\r\n");
  await (await chooser).setFiles({ name: "a.js", mimeType: "text/javascript", buffer });
  await expect(playground.output).toHaveText("chosen");

  await playground.drop("open", { "b.js": "console.log('dropped')" });
  await expect(playground.output).toHaveText("dropped");
  expect(await playground.source()).toBe("console.log('dropped')");
});

test("needs no network once loaded, for Stop or for a reload", async ({ browser, site }) => {
  const page = await browser.newPage();
  const playground = new Playground(page, site);
  await playground.open();
  await page.evaluate(() => navigator.serviceWorker.ready);
  await page.context().setOffline(true);
  await playground.type("console.log('looping'); for (;;) {}");
  await expect(playground.output).toHaveText("looping");
  await playground.click("Stop");
  await playground.run("console.log('offline')");
  await page.reload();
  await expect(playground.output).toHaveText("offline");
  await page.close();
});

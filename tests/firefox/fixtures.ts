import { test as base, expect } from "@playwright/test";
import puppeteer, { type Browser, type KeyInput, type Page } from "puppeteer-core";
import { serveSite } from "../browser/site.ts";

/** The page in Firefox. */
class Tab {
  constructor(
    readonly page: Page,
    readonly site: string,
  ) {}

  async open(suffix: string) {
    await this.page.goto(`${this.site}icon.svg`);
    await this.page.goto(this.site + suffix);
    await this.settled();
  }

  async settled() {
    await this.page.waitForSelector(".status[aria-busy=false]");
  }

  /** Of all that match. */
  text(selector: string): Promise<string> {
    return this.page.$$eval(selector, (all) => all.map((one) => one.textContent).join("\n"));
  }

  async shows(selector: string, text: string | RegExp) {
    await expect.poll(() => this.text(selector), selector).toMatch(text);
  }

  /** A button or a tab, by the start of its text or by its label. */
  async click(name: string) {
    const named = `starts-with(normalize-space(), "${name}") or @aria-label="${name}"`;
    await this.page.locator(`xpath///button[${named}]`).click();
  }

  async press(...keys: KeyInput[]) {
    for (const key of keys) await this.page.keyboard.down(key);
    for (const key of keys.toReversed()) await this.page.keyboard.up(key);
  }

  /** Replaces the source, key by key. */
  async type(source: string) {
    await this.page.focus(".cm-content");
    await this.press(process.platform === "darwin" ? "Meta" : "Control", "a");
    await this.page.keyboard.type(source);
  }

  height(selector: string): Promise<number> {
    return this.page.$eval(selector, (element) => element.getBoundingClientRect().height);
  }
}

export const test = base.extend<{ tab: Tab }, { firefox: Browser }>({
  firefox: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const firefox = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX });
      await use(firefox);
      await firefox.close();
    },
    { scope: "worker" },
  ],

  // Each test has a port, and so a storage, of its own. Any uncaught error fails it.
  tab: async ({ firefox }, use) => {
    const host = await serveSite();
    const page = await firefox.newPage();
    await page.setViewport({ width: 1440, height: 860 });
    const problems: unknown[] = [];
    page.on("pageerror", (error) => problems.push(error));
    await use(new Tab(page, host.site));
    await page.close();
    host.close();
    expect(problems).toEqual([]);
  },
});

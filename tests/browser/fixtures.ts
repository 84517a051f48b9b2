import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { deflateRawSync } from "node:zlib";
import { test as base, type ConsoleMessage, expect, type Page } from "@playwright/test";
import type { Permalink } from "bailout";
import { Playground } from "./playground.ts";
import { serveSite } from "./site.ts";

export { expect };

const ROOT = resolve(import.meta.dirname, "../..");

export const test = base.extend<{ playground: Playground }, { site: string; tab: Page }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const host = await serveSite();
      await use(host.site);
      host.close();
    },
    { scope: "worker" },
  ],

  // A new profile costs Chromium more time than most tests take, so they share one, and leave it clean.
  tab: [
    async ({ browser }, use) => {
      const permissions = ["clipboard-read", "clipboard-write"];
      const context = await browser.newContext({ permissions, serviceWorkers: "block" });
      await use(await context.newPage());
      await context.close();
    },
    { scope: "worker" },
  ],
  page: async ({ tab, site, viewport }, use) => {
    if (viewport) await tab.setViewportSize(viewport);
    await tab.emulateMedia({ colorScheme: "light" });
    await use(tab);
    // The page itself would write to the storage as it closes.
    await tab.goto(`${site}icon.svg`);
    await tab.evaluate(() => {
      localStorage.clear();
      sessionStorage.clear();
    });
  },

  // Any uncaught error or breach of the Content-Security-Policy fails the test.
  playground: async ({ page, site }, use) => {
    const problems: string[] = [];
    const onError = (error: Error) => problems.push(error.message);
    const onMessage = (message: ConsoleMessage) => {
      if (/Content.Security.Policy/.test(message.text())) problems.push(message.text());
    };
    page.on("pageerror", onError).on("console", onMessage);
    await use(new Playground(page, site));
    page.off("pageerror", onError).off("console", onMessage);
    expect(problems).toEqual([]);
  },
});

export function caseFile(name: string): string {
  return readFileSync(join(ROOT, "tests/cases", name), "utf8");
}

/** Follows the documented format without the engine's codec. */
export function linkTo(permalink: Permalink): string {
  return `#v1=${deflateRawSync(JSON.stringify(permalink)).toString("base64url")}`;
}

/** Runs the CLI that `cargo test` has built. */
export function bailout(parameters: string[], input = "", cwd = ROOT) {
  const binary = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/bailout");
  const result = spawnSync(binary, parameters, { input, cwd, encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}

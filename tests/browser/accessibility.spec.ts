import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, linkTo, test } from "./fixtures.ts";

/** In both themes. They differ only in colour, so the second needs only those rules. */
async function expectNothingSerious(page: Page, part: string, name: string) {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    // The default mode opens a page of its own each time, for the sake of frames.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.include(part).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
  }
}

test("axe finds nothing serious in any view", async ({ playground, page }) => {
  await playground.open("#lesson=hidden-classes");
  await expectNothingSerious(page, "html", "a lesson");
  const variants: Record<string, string> = { "Deopt table": "Table", IR: "Changes", x86: "Live ranges" };
  for (const tab of await page.getByRole("tablist", { name: "Views" }).getByRole("tab").allTextContents()) {
    await playground.tab(tab);
    const variant = variants[tab];
    if (variant) await playground.click(variant);
    await playground.settled();
    await expectNothingSerious(page, ".inspector", tab);
  }
  await playground.tab("Deopt table");
  await playground.click("Step through this deopt");
  await expect(playground.panel).toContainText("Registers");
  await expectNothingSerious(page, ".inspector", "an instruction");
  await playground.click("The frame is rebuilt");
  await expectNothingSerious(page, ".inspector", "a rebuilt value");
});

test("axe finds nothing serious in the menus, a mismatch, an error or a small window", async ({
  playground,
  page,
}) => {
  await playground.open("#lesson=same-bits");
  await playground.click(/^Try it/);
  await expect(playground.verdict).toContainText("Mismatch");
  await page.setViewportSize({ width: 683, height: 512 });
  await expectNothingSerious(page, "html", "a mismatch in a short window");

  await playground.open(linkTo({ source: "" }));
  await playground.run("console.error('warned'); missing;");
  for (const menu of ["File", /^Optimizer/, "Share"]) {
    await playground.click(menu);
    await expectNothingSerious(page, ":popover-open", String(menu));
    await page.keyboard.press("Escape");
  }
  await playground.click("Find");
  await page.keyboard.type("warned");
  await playground.drop("open", { "page.html": "" });
  await playground.click("Present");
  await playground.click("Unfold Output");
  await expectNothingSerious(page, "html", "an error, a warning and a search, presented");
});

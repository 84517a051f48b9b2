import { expect, test } from "./fixtures.ts";
import { CLAIMS, type Claims } from "./lesson-claims.ts";
import { LESSONS } from "./lesson-files.ts";
import type { Playground } from "./playground.ts";

/** The run has ended, so there is little to wait for, and one false claim need not hide the next. */
const soon = expect.configure({ soft: true, timeout: 2000 });

// Tall enough for a listing to draw all its rows.
test.use({ viewport: { width: 1440, height: 1200 } });

for (const [start, { name: first, chapter }] of LESSONS.entries()) {
  if (!chapter) continue;
  test(`each lesson and experiment of "${chapter}" shows what it says`, async ({ playground, page }) => {
    const panel = page.getByRole("complementary", { name: "Lesson" });
    await playground.open(`#lesson=${first}`);
    for (const { name, chapter: opens, choices, correct = 0, exercise } of LESSONS.slice(start)) {
      await expect(page).toHaveURL(new RegExp(`#lesson=${name}$`));
      if (opens && opens !== chapter) break;
      await test.step(name, async () => {
        await holds(playground, CLAIMS[name]?.[0]);
        if (exercise) await expect(panel).toContainText("Not solved yet");
        if (choices)
          await panel
            .getByRole("radio")
            .nth(correct - 1)
            .check();
        await playground.click(/^Try it|^Show a solution/);
        await expect(panel).toContainText(exercise ? "This solution meets every goal" : "You predicted it");
        await holds(playground, CLAIMS[name]?.[1]);
      });
      await playground.click(/^Next lesson|^Write your own/);
    }
  });
}

/** "It is 3 times cheaper", or "It costs 40% less". */
function factorIn(gain: string): number {
  const [, times, percent] = gain.match(/([\d.]+) times cheaper|(\d+)% less/) ?? [];
  return times ? Number(times) : 100 / (100 - Number(percent));
}

async function holds(playground: Playground, claims: Claims | undefined) {
  await playground.settled();
  await expect(playground.verdict).not.toContainText(/refused|crashed|threw|limit/);
  if (!claims) throw new Error("list what this lesson claims in lesson-claims.ts");
  const { prints, deopts = [], mismatch, shows = [], lacks = [], timeline, ir, finding, gain, also } = claims;
  expect.soft(await playground.printed()).toBe(`${prints}\n`);
  await expect(playground.verdict).toContainText(mismatch ? "Mismatch" : /matches|Nothing was optimized/);
  const fired = playground.page.locator(".track .deopt");
  const titles = await fired.evaluateAll((segments) =>
    segments.map((segment) => segment.getAttribute("title")),
  );
  expect.soft(titles).toEqual(deopts.map((reason) => expect.stringContaining(reason)));
  for (const text of shows) await soon(playground.panel).toContainText(text);
  for (const text of lacks) await soon(playground.panel).not.toContainText(text);
  if (timeline) await soon(playground.page.locator(".timeline")).toContainText(timeline);
  if (finding) await soon(playground.page.locator(".finding-card.open")).toContainText(finding);
  if (finding === null) await soon(playground.panel).toContainText("Nothing here is worth changing");
  if (gain)
    expect
      .soft(factorIn(await playground.page.locator(".gain").first().innerText()))
      .toBeGreaterThanOrEqual(gain);
  await also?.(playground);
  if (!ir) return;
  await playground.tab("IR");
  const lowered = await playground.listing.innerText();
  for (const text of ir)
    expect.soft(lowered.includes(text.replace(/^!/, "")), text).toBe(!text.startsWith("!"));
}

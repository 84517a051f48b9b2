// A link outlives the ids in it. These tests play a later release by changing them.
import { inflateRawSync } from "node:zlib";
import type { Permalink } from "bailout";
import { bailout, expect, linkTo, test } from "./fixtures.ts";

const SOURCE = `function mix(x, n) {
  const u = x >>> 0;
  const square = n * n;
  return u + square;
}
mix(-1, 2);
%OptimizeFunctionOnNextCall(mix);
console.log(mix(-1, 4));`;

test("a link finds its selection and its forced guard by position, or says that they are gone", async ({
  playground,
  page,
}) => {
  await playground.open(linkTo({ source: SOURCE }));
  await page.getByRole("table", { name: "Deopt points" }).getByRole("button", { name: "overflow" }).click();
  const selected = await playground.share();
  await playground.click("What if it failed?");
  await expect(playground.panel).toContainText("Stop forcing it");
  await playground.settled();
  const forced = await playground.share();

  const renumbered = (link: string, change = (json: string) => json): Permalink => {
    const json = inflateRawSync(Buffer.from(link.split("#v1=")[1] ?? "", "base64url")).toString();
    return JSON.parse(change(json.replace(/"point":\d+/g, '"point":0')));
  };
  const row = page.getByRole("table", { name: "Deopt points" }).locator("tr.selected");
  await playground.open(linkTo(renumbered(selected)));
  await expect(row).toContainText("overflow");
  await playground.open(linkTo(renumbered(forced)));
  await expect(row).toContainText("overflow");
  await expect(playground.panel).toContainText("Stop forcing it");
  await expect(playground.warning).toHaveCount(0);
  const { deopts } = JSON.parse(bailout(["run", linkTo(renumbered(forced)), "--report", "-"]).stdout);
  expect(deopts).toMatchObject([{ reason: "overflow", line: 3, forced: true }]);

  await playground.open(linkTo(renumbered(forced, (json) => json.replaceAll("overflow", "gone"))));
  await expect(playground.warning).toContainText(/"gone" on line 3.*Nothing is forced/);
  await expect(playground.fired).toHaveCount(0);
});

test("an older link opens on the guard that it hints at, and says when it cannot be sure", async ({
  playground,
  page,
}) => {
  const source = `${SOURCE}\nmix(-1, 1e5);`;
  const row = page.getByRole("table", { name: "Deopt points" }).locator("tr.selected");
  await playground.open(linkTo({ source, view: { compilation: 0, point: 0, deopt: 0 } }));
  await expect(row).toContainText("overflow");
  await expect(playground.warning).toContainText("may have meant another guard");

  const [{ point }] = JSON.parse(bailout(["run", "-", "--report", "-"], source).stdout).deopts;
  await playground.open(linkTo({ source, view: { compilation: 0, point, deopt: 0 } }));
  await expect(row).toContainText("overflow");
  await expect(playground.warning).toHaveCount(0);

  await playground.open(linkTo({ source, options: { force: [{ compilation: 0, point: 0 }] } }));
  await expect(playground.warning).toContainText("forces a guard to fail, and names it only by a number");
});

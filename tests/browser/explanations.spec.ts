import { expect, linkTo, test } from "./fixtures.ts";

test("a function that is inlined without a guard is marked as inlined", async ({ playground, page }) => {
  const source = `function one() { return 1; }
function two() { return one(); }
two(); %OptimizeFunctionOnNextCall(two); two(); two();`;
  await playground.open(linkTo({ source }));
  await expect(page.locator(".cm-line", { hasText: "function one" }).locator(".chip")).toHaveText([
    "inlined",
  ]);
  await expect(page.locator(".timeline")).toContainText(/one\s*interpreter\s*x86, inlined into two/);
});

test("a wrong map shows every accepted shape, and a primitive as a value", async ({ playground, page }) => {
  const source = `function get(o) { return o.a; }
get({ a: 1 }); get({ b: 1, a: 1 }); %OptimizeFunctionOnNextCall(get); get(true);`;
  await playground.open(linkTo({ source }));
  await expect(playground.panel).toContainText("o was not an object.");
  await expect(page.locator(".shape-cards figure")).toHaveText([
    /Expected.*\{a\}/,
    /Expected.*\{b, a\}/,
    /Actual value, which is not an object\s*true/,
  ]);
});

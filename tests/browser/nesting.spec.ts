import { readFileSync } from "node:fs";
import * as engine from "../../dist/pkg/bailout.js";
import { expect, test } from "./fixtures.ts";

// Of V8's two compilers for wasm, the optimizing one makes the larger frames.
test.use({ launchOptions: { executablePath: process.env.CHROMIUM, args: ["--js-flags=--no-liftoff"] } });

type Nesting = [before: string, middle: string, after: string, promised: number];

const NESTINGS: Nesting[] = JSON.parse(readFileSync(new URL("../nestings.json", import.meta.url), "utf8"));

/** Finds the deepest script of each kind that is not refused. One that overflows the stack throws. */
function fallShort(run: typeof engine.run, nestings: Nesting[]): Nesting[] {
  return nestings.filter(([before, middle, after, promised]) => {
    let [accepted, refused] = [promised - 1, 4096];
    while (refused - accepted > 1) {
      const depth = (accepted + refused) >> 1;
      const { error } = run(`throw 0; ${before.repeat(depth)}${middle}${after.repeat(depth)}`);
      if (error?.message === "Uncaught 0") accepted = depth;
      else refused = depth;
    }
    return accepted < promised;
  });
}

test("the deepest scripts fit Node's stack", () => {
  engine.initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });
  expect(fallShort(engine.run, NESTINGS)).toEqual([]);
});

test("the deepest scripts fit a worker's stack", async ({ page, site }) => {
  const script = `import init, { run } from "${new URL("../pkg/bailout.js", site)}";
    await init();
    postMessage((${fallShort})(run, ${JSON.stringify(NESTINGS)}));`;
  await page.goto(`${site}blank`);
  const outcome = await page.evaluate((script) => {
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const worker = new Worker(url, { type: "module" });
    return new Promise((resolve) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => resolve(message);
    });
  }, script);
  expect(outcome).toEqual([]);
});

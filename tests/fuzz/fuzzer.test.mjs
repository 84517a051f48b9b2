import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { generate, render } from "./generator.mjs";
import { Judge, optionsFor } from "./judge.mjs";
import { shrink } from "./shrink.mjs";

const judge = new Judge("dist/pkg");

test("200 generated programs agree with V8, and most of them deoptimize", () => {
  const { status, stdout } = spawnSync(process.execPath, ["tests/fuzz/main.mjs", "--count", "200"], {
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
  const [, deoptimized, translated] = stdout.match(/(\d+) deoptimized, (\d+) ran translated code/);
  assert.ok(deoptimized > 100 && translated > 50, stdout);
  assert.ok(stdout.match(/(\d+) explanations of deopts/)[1] > 100, stdout);
  const [same, calls] = stdout
    .match(/as on V8 after (\d+) of (\d+)/)
    .slice(1)
    .map(Number);
  assert.ok(calls > 200 && same > 0.8 * calls, stdout);
});

// The search starts where it last ended, to save time. It goes on if the grammar or the engine has changed.
const FIRST_SEEDS = {
  "untyped-frames": 193,
  "no-minus-zero-check": 239,
  "no-overflow-check": 114,
  "no-lazy-deopt": 159,
};

/** The definitions before this line are fixed, and cannot be shrunk. */
const generatedLength = (source) => source.length - source.indexOf("%NeverOptimizeFunction(shown)");

for (const [bug, first] of Object.entries(FIRST_SEEDS)) {
  test(`the bug ${bug} is found, and its program is shrunk`, async () => {
    for (let seed = first; seed < first + 2000; seed++) {
      const fails = async (source, bugs = [bug]) =>
        "fault" in (await judge.compare(source, { ...optionsFor(seed), bugs }));
      const program = generate(seed);
      const whole = render(program);
      if (!(await fails(whole))) continue;
      const small = await shrink(program, fails);
      assert.ok(generatedLength(small) < generatedLength(whole) * 0.5, small);
      assert.ok(await fails(small), small);
      assert.ok(!(await fails(small, [])), small);
      return;
    }
    assert.fail("no program found it");
  });
}

test("an output that is not V8's is a fault, though the checker passes", async () => {
  const { fault } = await judge.compare("console.log(typeof print)", {});
  assert.equal(fault, "the output is not V8's");
});

// A reader who takes a lesson to Node must find what it taught, or else have been told.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { initSync, readV8Log, run } from "../../dist/pkg/bailout.js";
import { changeOf, programOf } from "../../www/src/course/programs.ts";
import { LESSONS } from "./lesson-files.ts";

initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });

/** What V8 does differently, and the words in which the lesson says so. */
const DIFFERENCES: Record<string, { lines: string[]; says: string }> = {
  welcome: { lines: ["line 3: V8 has nothing, Bailout overflow"], says: "thousands of calls" },
  "safe-uint32": { lines: ["line 5: V8 has lost precision, Bailout nothing"], says: "`lost precision`" },
};
// On another thread, code would be ready at a different moment in each run.
const FLAGS = ["--allow-natives-syntax", "--no-concurrent-recompilation", "--no-concurrent-osr"];

function runOnBoth({ source, files = {}, options }: ReturnType<typeof programOf>) {
  const cwd = test.info().outputPath();
  const main = options?.main ?? "lesson.js";
  mkdirSync(cwd, { recursive: true });
  for (const [name, text] of Object.entries({ ...files, [main]: source }))
    writeFileSync(join(cwd, name), text);
  // Node would put a file into a function, where a top-level variable is no global. Standard input is a script.
  const script = options?.main ? [main] : ["--input-type=commonjs", "-"];
  const logging = ["--log-deopt", "--no-logfile-per-isolate", "--logfile=v8.log"];
  const node = spawnSync(process.execPath, [...FLAGS, ...logging, ...script], {
    cwd,
    input: source,
    encoding: "utf8",
    env: {},
  });
  const v8Run = readV8Log(readFileSync(join(cwd, "v8.log"), "utf8"));
  return { node, report: run(source, { ...options, files, v8Run, check: false, profile: false }) };
}

test("each lesson prints the same on Node, and deoptimizes on the same lines for the same reasons", () => {
  test.slow();
  let agreed = 0;
  for (const lesson of LESSONS) {
    const change = changeOf(lesson);
    // An experiment with options changes the engine, which Node cannot follow.
    for (const tried of change && !change.options ? [false, true] : [false]) {
      const name = tried ? `${lesson.name}, after its experiment` : lesson.name;
      const { node, report } = runOnBoth(programOf(lesson, tried));
      // V8 prints a line for each deopt that it logs.
      expect
        .soft(node.stdout.replace(/^\[(bailout|marking) .*\n/gm, "") + node.stderr, name)
        .toBe(report.output);
      expect.soft(report.comparison?.misfit, name).toBeNull();
      // Bailout follows Node 20, and later ones have another compiler and other reasons.
      if (!process.version.startsWith("v20.")) continue;

      const lines = report.comparison?.lines.filter((line) => line.class !== "warm-up") ?? [];
      const differences = lines.flatMap((line) => {
        // V8 gives no reason for a lazy deopt or an invalidation.
        const [v8, bailout] = [line.v8, line.bailout].map((seen) => {
          const reasons = new Set(seen.map(({ reason }) => (line.class === "guard" ? reason : line.class)));
          return [...reasons].sort().join(" and ") || "nothing";
        });
        return v8 === bailout ? [] : [`line ${line.line}: V8 has ${v8}, Bailout ${bailout}`];
      });
      agreed += lines.length - differences.length;
      const known = DIFFERENCES[name];
      expect.soft(differences, name).toEqual(known?.lines ?? []);
      if (known) expect.soft(lesson.v8, name).toContain(known.says);
    }
  }
  if (process.version.startsWith("v20.")) expect(agreed).toBeGreaterThan(25);
});

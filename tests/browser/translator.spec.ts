import { readdirSync, readFileSync } from "node:fs";
import { initSync, type Options, run } from "../../dist/pkg/bailout.js";
import { bailout, expect, test } from "./fixtures.ts";

initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });

test("hot code is translated to wasm by default, and cold code is not", () => {
  const hash = (count: number) =>
    run(`let h = 0; for (let i = 0; i < ${count}; i++) h = (h * 31 + i) >>> 0;`, { tier: "eager" });
  expect(hash(100).statistics.translated).toBe(0);
  expect(hash(1e6).statistics.translated).toBeGreaterThan(0);
});

const EAGER: Options[] = [{ tier: "eager" }, { tier: "eager", deoptEvery: 7 }];
// No language test gets hot, so `auto` would leave nothing to translate there.
const MODES: Record<string, Options[]> = { cases: [{ tier: "auto" }, ...EAGER], language: EAGER };

for (const [name, modes] of Object.entries(MODES)) {
  for (const mode of modes) {
    test(`translated code agrees with the stepper on tests/${name}, ${JSON.stringify(mode)}`, () => {
      const folder = new URL(`../${name}/`, import.meta.url);
      let translated = 0;
      for (const file of readdirSync(folder).filter((file) => file.endsWith(".js"))) {
        const source = readFileSync(new URL(file, folder), "utf8");
        const stepped = run(source, { ...mode, check: false, translate: "never" });
        const { status, output, deopts, profile, statistics } = run(source, {
          ...mode,
          check: false,
          translate: "always",
        });
        expect(stepped, file).toMatchObject({ status, output, deopts, profile });
        expect(stepped.statistics, file).toEqual({ ...statistics, translated: 0, untranslatable: 0 });
        expect(statistics.untranslatable, file).toBe(0);
        translated += statistics.translated;
      }
      expect(translated).toBeGreaterThan(0);
    });
  }
}

test("the package, which translates, gives the profile and the findings of the CLI, which steps", () => {
  const folder = new URL("../slow/", import.meta.url);
  for (const file of readdirSync(folder).filter((file) => file.endsWith(".js"))) {
    const source = readFileSync(new URL(file, folder), "utf8").replace(/(?<=const TURNS = )\d+/, "60");
    const { profile, findings } = run(source, { check: false, main: "<stdin>" });
    const stepped = JSON.parse(bailout(["run", "--no-check", "--report", "-", "-"], source, "/").stdout);
    expect({ profile, findings }, file).toEqual({ profile: stepped.profile, findings: stepped.findings });
  }
});

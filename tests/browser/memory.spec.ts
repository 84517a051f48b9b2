import { readFileSync } from "node:fs";
import type { Options } from "bailout";
import { caseFile, expect, test } from "./fixtures.ts";

const MEGABYTE = 2 ** 20;
const packageFile = (name: string) => new URL(`../../dist/pkg/${name}`, import.meta.url);

/** A wasm memory never shrinks, so each test needs an instance that no other has used. */
async function freshEngine(name: string) {
  const engine: typeof import("bailout") = await import(`${packageFile("bailout.js")}?${name}`);
  const { memory } = engine.initSync({ module: readFileSync(packageFile("bailout_bg.wasm")) });
  return { engine, megabytes: () => memory.buffer.byteLength / MEGABYTE };
}

test("a link needs under 25 MB of memory, and small programs with their checks under 100 MB", async () => {
  const { engine, megabytes } = await freshEngine("small");
  const source = caseFile("first-uint32-in-frame.js");
  expect(engine.decodePermalink(engine.encodePermalink({ source })).source).toBe(source);
  expect(megabytes()).toBeLessThan(25);

  const withGarbage = `${source} let last; for (let i = 0; i < 1e6; i++) last = { i, pair: [i, 0.5] };`;
  for (const program of [source, withGarbage, source]) {
    const report = engine.run(program, { listings: ["bytecode", "ir", "asm", "shapes"] });
    expect(report.verdict.kind).toBe("passed");
  }
  expect(megabytes()).toBeLessThan(100);
});

for (const options of [{ translate: "always" }, { tier: "interpreter" }] satisfies Options[]) {
  test(`memory grows under a running loop, and changes nothing: ${JSON.stringify(options)}`, async () => {
    const { engine, megabytes } = await freshEngine(Object.keys(options).join());
    const source = `let list = null, sum = 0;
      for (let i = 0; i < 1e6; i++) list = { next: list, items: [i, i + 0.5, 2, 3] };
      for (; list; list = list.next) sum += list.items[1];
      console.log(sum);`;
    const outcome = () => {
      const { output, status, verdict, statistics } = engine.run(source, options);
      return { output, status, verdict, ticks: statistics.ticks, collections: statistics.collections };
    };
    const whileGrowing = outcome();
    expect(whileGrowing).toMatchObject({ status: "ok", output: "500000000000\n" });
    const grown = megabytes();
    expect(grown).toBeGreaterThan(256);
    expect(outcome()).toEqual(whileGrowing);
    expect(megabytes()).toBe(grown);
  });
}

test("the stand-ins for memory.copy and memory.fill do what those would, at every length and overlap", async () => {
  const engine: typeof import("bailout") = await import(`${packageFile("bailout.js")}?bulk`);
  const { memory, copy_bytes, fill_bytes } = engine.initSync({
    module: readFileSync(packageFile("bailout_bg.wasm")),
  });
  const start = memory.grow(1) * 2 ** 16;
  const bytes = Buffer.from(memory.buffer, start, 512);
  const pattern = bytes.map((_, index) => index % 251);
  const wrong = [];
  for (let length = 0; length <= 160; length++) {
    for (let to = 0; to <= 340; to++) {
      bytes.set(pattern);
      copy_bytes(start + to, start + 170, length);
      if (!bytes.equals(Buffer.from(pattern).copyWithin(to, 170, 170 + length))) wrong.push({ length, to });
    }
    bytes.set(pattern);
    fill_bytes(start + 3, 0x1fe, length);
    if (!bytes.equals(Buffer.from(pattern).fill(0xfe, 3, 3 + length))) wrong.push({ length });
  }
  expect(wrong).toEqual([]);
});

import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import type { Options } from "bailout";
import {
  decodePermalink,
  encodePermalink,
  initSync,
  limits,
  run,
  runAsJson,
} from "../../dist/pkg/bailout.js";
import { caseFile, expect, linkTo, test } from "./fixtures.ts";

initSync({ module: readFileSync(new URL("../../dist/pkg/bailout_bg.wasm", import.meta.url)) });

test("the package runs in Node, with and without options", () => {
  const source = caseFile("first-uint32-in-frame.js");
  expect(run(source)).toMatchObject({
    version: 1,
    status: "ok",
    output: caseFile("first-uint32-in-frame.out"),
  });
  expect(run(source, { bugs: ["untyped-frames"], tier: undefined }).status).toBe("mismatch");
  expect(run(source, { tier: "interpreter", check: false }).compilations).toEqual([]);
});

test("the report as text is the same report, and a quick check is not announced", () => {
  const source = caseFile("first-uint32-in-frame.js");
  const [heard, heardWithText]: string[][] = [[], []];
  const report = run(source, {}, ({ kind }) => heard?.push(kind));
  const text = runAsJson(source, {}, ({ kind }) => heardWithText?.push(kind));
  expect(JSON.parse(text)).toEqual(report);
  expect(heard).toContain("before-check");
  expect(heardWithText).toContain("output");
  expect(heardWithText).not.toContain("before-check");
});

test("the package refuses bad arguments by name", () => {
  // @ts-expect-error: a misspelled option
  expect(run("", { bug: [] })).toMatchObject({
    status: "refused",
    error: { message: expect.stringContaining("unknown field `bug`") },
  });
  // @ts-expect-error: an unknown tier
  expect(run("", { tier: "fast" })).toMatchObject({
    status: "refused",
    error: { message: expect.stringContaining("unknown variant `fast`") },
  });
  // @ts-expect-error: no source
  expect(run()).toMatchObject({
    status: "refused",
    error: { message: expect.stringContaining("must be a string") },
  });
});

test("the package takes as options only a plain object, from any realm", () => {
  class Settings {}
  for (const options of [
    [],
    ["eager"],
    new Map([["tier", "eager"]]),
    new Date(),
    new Settings(),
    () => {},
    0,
    "",
  ]) {
    expect(run("", options as Options).error?.message, String(options)).toContain("must be a plain object");
  }
  for (const options of [
    Object.assign(Object.create(null), { check: false }),
    runInNewContext("({ check: false })"),
  ]) {
    expect(run("", options).verdict.kind).toBe("off");
  }
  const cycle: Record<string, unknown> = {};
  cycle.files = cycle;
  for (const options of [cycle, { timeout: Number.NaN }, { timeout: Infinity }]) {
    expect(run("", options).error?.message).toContain("bad options");
  }
});

test("a permalink's view passes through as JSON, and its options are checked", () => {
  const view = { kept: [2 ** 60, null, { é: 0.5 }], dropped: undefined, ["__proto__"]: { own: true } };
  const link = encodePermalink({
    source: "",
    view,
    note: undefined,
    options: { tier: undefined, check: false },
  });
  expect(decodePermalink(link)).toStrictEqual({
    source: "",
    view: JSON.parse(JSON.stringify(view)),
    options: { check: false },
  });
  // @ts-expect-error: a misspelled option
  expect(() => encodePermalink({ source: "", options: { bug: [] } })).toThrow("unknown field `bug`");
});

test("the package reads a script however it was saved", () => {
  const source = `//\n${caseFile("first-uint32-in-frame.js")}`;
  const findings = (source: string) => run(source).deopts.map(({ line, column }) => [line, column]);
  expect(findings(source)).toEqual([[5, 18]]);
  for (const saved of [`\ufeff${source}`, source.replaceAll("\n", "\r\n"), `#!/usr/bin/env node ${source}`]) {
    expect(findings(saved)).toEqual([[5, 18]]);
  }
  expect(run("").status).toBe("ok");
});

test("the package holds the source limit, in bytes, for scripts and permalinks", () => {
  const ofBytes = (bytes: number) => `//${"é".repeat(bytes / 2 - 1)}`;
  expect(run(ofBytes(limits().programBytes)).status).toBe("ok");
  expect(run(ofBytes(limits().programBytes), { files: { "more.js": " " } }).error?.message).toContain(
    "16 MB",
  );
  const largest = ofBytes(limits().linkBytes);
  expect(decodePermalink(encodePermalink({ source: largest })).source).toBe(largest);
  expect(() => encodePermalink({ source: `${largest} ` })).toThrow("1 MB");
  expect(() => decodePermalink(linkTo({ source: `${largest} ` }))).toThrow("1 MB");
});

test("a bad permalink throws its cause, and the package works on", () => {
  expect(() => decodePermalink(linkTo({ source: "console.log(1)" }).slice(0, -5))).toThrow("cut short");
  // @ts-expect-error: no link
  expect(() => decodePermalink(undefined)).toThrow("must be a string");
  expect(run("console.log(1)").output).toBe("1\n");
});

test("recursion goes 10,000 deep in each tier and machine, and deeper is a RangeError", () => {
  const source = `function depth(n) { return n && 1 + depth(n - 1); }
    function mapped(n) { return n && 1 + [n - 1].map(mapped)[0]; }
    console.log(depth(10000), depth(10000), mapped(10000));
    try { depth(1e7); } catch (error) { console.log(error.name); }`;
  for (const options of [{ tier: "interpreter" }, { translate: "never" }, { translate: "always" }] as const) {
    expect(run(source, options)).toMatchObject({ status: "ok", output: "10000 10000 10000\nRangeError\n" });
  }
});

test("the package meets the memory and the time limit, and works on", () => {
  const keep = (megabytes: number) =>
    run(`const kept = []; for (let i = 0; i < ${megabytes}; i++) kept.push(new Uint8Array(1 << 20));`);
  expect(keep(256).error?.message).toContain("memory limit of 256 MB");
  expect(run("for (;;);", { timeout: 0.2 }).error?.message).toContain("time limit");
  expect(keep(230).status).toBe("ok");
});

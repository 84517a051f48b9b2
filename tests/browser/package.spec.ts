import { readFileSync } from "node:fs";
import { initSync, run } from "../../dist/pkg/bailout.js";
import { caseFile, expect, test } from "./fixtures.ts";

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

test("the package refuses bad arguments by name", () => {
  // @ts-expect-error: a misspelled option
  expect(run("", { bug: [] })).toMatchObject({
    status: "refused",
    error: { message: /unknown field `bug`/ },
  });
  // @ts-expect-error: an unknown tier
  expect(run("", { tier: "fast" })).toMatchObject({
    status: "refused",
    error: { message: /unknown variant `fast`/ },
  });
  // @ts-expect-error: no source
  expect(run()).toMatchObject({ status: "refused", error: { message: /must be a string/ } });
});

// Cargo's runner for wasm32: binds a test executable with wasm-bindgen, which also starts it.
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const executable = resolve(process.argv[2]);
const folder = join(dirname(executable), "bound");
execFileSync("wasm-bindgen", ["--target=web", "--out-name=tests", `--out-dir=${folder}`, executable]);
renameSync(join(folder, "tests.js"), join(folder, "tests.mjs"));
const { initSync } = await import(pathToFileURL(join(folder, "tests.mjs")));
initSync({ module: readFileSync(join(folder, "tests_bg.wasm")) });
console.log("The tests passed in wasm.");

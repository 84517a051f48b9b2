// Runs a program on Node as Bailout runs it. The argument is a JSON file with the program's entry files.

const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { dirname, join, resolve } = require("node:path");
const { pathToFileURL } = require("node:url");
const vm = require("node:vm");

const entries = JSON.parse(readFileSync(process.argv[2], "utf8"));
const mainPath = resolve(entries.at(-1).name);
process.argv.splice(1, 2, mainPath);

const main = new Module(".");
main.filename = mainPath;
main.paths = Module._nodeModulePaths(dirname(mainPath));
process.mainModule = main;
globalThis.print = console.log;

const runners = {
  script(path, text) {
    Object.assign(globalThis, {
      require: Module.createRequire(path),
      module: main,
      exports: main.exports,
      __filename: path,
      __dirname: dirname(path),
    });
    const importModuleDynamically = vm.constants?.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    vm.runInThisContext(text, { filename: path, importModuleDynamically });
  },
  "common-js"(path, text) {
    Module._cache[path] = main;
    main._compile(text, path);
  },
  module(path, text) {
    // Standard input is no file, and Node imports only those.
    const file = existsSync(path) ? path : join(__dirname, "stdin.mjs");
    if (file !== path) writeFileSync(file, text);
    import(pathToFileURL(file));
  },
};

for (const { name, text, format } of entries) runners[format](resolve(name), text);

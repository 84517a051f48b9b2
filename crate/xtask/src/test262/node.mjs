// Runs the tests that come as JSON on standard input, each in a context of its own. For each it prints a line of
// JSON: how every mode ended, in the words of Bailout's report.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import vm from "node:vm";

const LIMITS = { timeout: 20_000 };
const harnessScripts = new Map();

const host = join(import.meta.dirname, "host.js");
const say = (line) => new Promise((written) => process.stdout.write(`${line}\n`, written));
process.on("unhandledRejection", () => {});

const jobs = await json(process.stdin);
await say("ready");
for (const job of jobs) {
  const endings = [];
  for (const source of job.sources) endings.push(await run(job, source));
  await say(JSON.stringify(endings));
}

async function run({ path, isModule, harness }, source) {
  let output = "";
  const context = newRealm(harness, (text) => {
    output += `${text}\n`;
  });
  const loader = moduleLoader(context, dirname(path));
  let ending = { status: "limit" };
  const fail = (status, prefix) => (error) => {
    ending = { status, error: { message: prefix + error?.constructor?.name } };
  };
  const succeed = () => {
    ending = { status: "ok" };
  };
  try {
    const code = isModule ? loader.parse(path) : new vm.Script(source, loader.options);
    const evaluate = async () => (isModule ? loader.evaluate(code) : void code.runInContext(context, LIMITS));
    evaluate().then(succeed, fail("threw", "Uncaught "));
  } catch (error) {
    fail("refused", "")(error);
  }
  // A test has no timers, so by now it has done all that it will.
  await setImmediate();
  return { ...ending, output };
}

function newRealm(harness, print) {
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY);
  for (const [name, value] of Object.entries({ print, structuredClone })) {
    Object.defineProperty(context, name, { value, writable: true, configurable: true });
  }
  for (const path of [host, ...harness]) {
    if (!harnessScripts.has(path)) harnessScripts.set(path, new vm.Script(readFileSync(path, "utf8")));
    harnessScripts.get(path).runInContext(context);
  }
  context.$262.evalScript = (source) => vm.runInContext(source, context);
  return context;
}

/** All that a test imports is in its own folder. */
function moduleLoader(context, folder) {
  const [modules, linking] = [new Map(), new Map()];
  const resolve = (specifier) => parse(join(folder, specifier));
  const options = { context, importModuleDynamically: async (specifier) => evaluate(resolve(specifier)) };

  function parse(path) {
    if (!modules.has(path)) modules.set(path, newModule(path, readFileSync(path, "utf8")));
    return modules.get(path);
  }

  function newModule(path, text) {
    if (!path.endsWith(".json")) return new vm.SourceTextModule(text, options);
    const value = context.JSON.parse(text);
    const module = new vm.SyntheticModule(["default"], () => module.setExport("default", value), { context });
    return module;
  }

  async function evaluate(module) {
    if (module.status === "unlinked") linking.set(module, module.link(resolve));
    await linking.get(module);
    await module.evaluate(LIMITS);
    return module;
  }

  return { options, parse, evaluate };
}

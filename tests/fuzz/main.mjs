// Compares the package with V8 on generated programs, and shrinks those on which they disagree.
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { generate, render } from "./generator.mjs";
import { FALSE_EXPLANATION, Judge, optionsFor } from "./judge.mjs";
import { shrink } from "./shrink.mjs";
import { compareTiers, keepsTiers } from "./tiers.mjs";

const USAGE = `cargo xtask fuzz [OPTIONS]
  --seed N        the first program's seed; the others follow it (0)
  --count N       how many programs (50000)
  --bug A,B       put these bugs into the compiler, to see that they are found
  --failures N    stop after this many programs have failed, and shrink those (3)
  --package DIR   judge this build of the package (dist/pkg, built first)
  --print         only print the first program and its options`;

async function main() {
  const settings = readSettings();
  if (settings.help) return console.log(USAGE);
  if (settings.print) {
    console.log(withOptions(render(generate(settings.seed)), options(settings.seed, settings)));
    return;
  }
  const totals = { agree: 0, deoptimized: 0, translated: 0, frames: 0, explanations: 0, skipped: 0 };
  const tiers = { programs: 0, samePrograms: 0, calls: 0, sameCalls: 0 };
  const failures = [];
  await judgeInWorkers(settings, (result) => {
    if (result.fault) {
      console.log(`Seed ${result.seed}: ${result.fault}: ${result.detail}`);
      failures.push(result);
    }
    for (const name in totals) totals[name] += Number(result[name] ?? 0);
    for (const name in tiers) tiers[name] += Number(result.tiers?.[name] ?? 0);
    if (result.agree && totals.agree % 5000 === 0) console.error(`${totals.agree} agree so far`);
    return failures.length < settings.failures;
  });
  const { agree, deoptimized, translated, frames, explanations, skipped } = totals;
  const untrue = failures.filter(({ fault }) => fault === FALSE_EXPLANATION).length;
  console.log(
    `${agree} programs agree with V8, ${failures.length - untrue} differ, ${skipped} were too heavy to judge.`,
  );
  console.log(
    `${deoptimized} deoptimized, ${translated} ran translated code, and ${frames} frames were checked.`,
  );
  console.log(`${explanations} explanations of deopts were checked, and ${untrue} programs had a false one.`);
  const share = (part, whole) => `${part} of ${whole} (${whole ? ((100 * part) / whole).toFixed(1) : 0}%)`;
  console.log(
    `Whether the function is still optimized is as on V8 after ${share(tiers.sameCalls, tiers.calls)} calls,`,
    `and throughout ${share(tiers.samePrograms, tiers.programs)} programs.`,
  );
  for (const failure of failures) await saveShrunk(failure, settings);
  process.exitCode = failures.length === 0 && agree > 10 * skipped ? 0 : 1;
}

function readSettings() {
  const string = (value) => ({ type: "string", default: value });
  try {
    const { values } = parseArgs({
      options: {
        seed: string("0"),
        count: string("50000"),
        failures: string("3"),
        bug: string(""),
        package: string("dist/pkg"),
        help: { type: "boolean" },
        print: { type: "boolean" },
      },
    });
    for (const name of ["seed", "count", "failures"]) {
      if (!/^\d+$/.test(values[name])) throw new Error(`--${name} takes a whole number`);
      values[name] = Number(values[name]);
    }
    return { ...values, package: resolve(values.package) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const options = (seed, { bug }) => ({ ...optionsFor(seed), ...(bug && { bugs: bug.split(",") }) });
const withOptions = (source, options) => `// Options: ${JSON.stringify(options)}\n${source}`;

/** `hear` gets each program's result, and says whether to go on. */
async function judgeInWorkers(settings, hear) {
  const stride = Math.min(availableParallelism(), settings.count);
  const workers = Array.from(
    { length: stride },
    (_, first) => new Worker(new URL(import.meta.url), { workerData: { settings, first, stride } }),
  );
  const listen = (worker) =>
    new Promise((ended, failed) => {
      worker.on("exit", ended).on("error", failed);
      worker.on("message", (result) => {
        if (!hear(result)) for (const other of workers) other.removeAllListeners("message").terminate();
      });
    });
  await Promise.all(workers.map(listen));
}

async function work({ settings, first, stride }) {
  const judge = new Judge(settings.package);
  for (let seed = settings.seed + first; seed < settings.seed + settings.count; seed += stride) {
    const source = render(generate(seed));
    const { fault, detail, report } = await judge.compare(source, options(seed, settings));
    parentPort.postMessage({
      seed,
      fault,
      detail,
      tiers: report && keepsTiers(options(seed, settings)) ? compareTiers(source, report) : undefined,
      agree: Boolean(report),
      skipped: !report && !fault,
      deoptimized: report?.statistics.deopts > 0,
      translated: report?.statistics.translated > 0,
      frames: report?.verdict.frames,
      explanations: report?.deopts.filter(({ forced }) => !forced).length,
    });
  }
}

async function saveShrunk({ seed, fault }, settings) {
  const judge = new Judge(settings.package);
  const compare = (source) => judge.compare(source, options(seed, settings));
  const small = await shrink(generate(seed), async (source) => (await compare(source)).fault === fault);
  const saved = withOptions(small, options(seed, settings));
  mkdirSync("target/fuzz", { recursive: true });
  writeFileSync(`target/fuzz/${seed}.js`, saved);
  console.log(
    `\nShrunk to target/fuzz/${seed}.js, where ${fault}: ${(await compare(small)).detail}\n\n${saved}`,
  );
}

await (isMainThread ? main() : work(workerData));

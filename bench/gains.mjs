// For each program in tests/slow: what its fix gains by Bailout's cost, beside what it gains on Node.
// The arguments are the path of the CLI, and then `--measure` to time Node anew, and parts of names.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { numberFromNode, PROCESSOR_TIME, printRow, reportOf } from "./cost-model.mjs";

const FOLDER = new URL("../tests/slow/", import.meta.url);
const RECORD = new URL("v8.json", FOLDER);
/** A run that takes longer than this, in nanoseconds, is not repeated. */
const LONG_RUN = 2e9;

const [cli, ...rest] = process.argv.slice(2);
const measures = rest.includes("--measure");
const wanted = rest.filter((part) => part !== "--measure");
const recorded = JSON.parse(readFileSync(RECORD, "utf8"));

function timeOnNode(source) {
  const longer = source.replace(/(?<=const TURNS = )\d+/, "$&00");
  const timed = `const started = ${PROCESSOR_TIME};\n${longer}\nconsole.log(${PROCESSOR_TIME} - started);`;
  const first = numberFromNode(timed);
  return first > LONG_RUN ? first : Math.min(first, numberFromNode(timed), numberFromNode(timed));
}

const names = readdirSync(FOLDER).flatMap((file) => file.match(/.*(?=\.js$)/) ?? []);
printRow("program", "Node", "Bailout", "ratio", "  first finding");
let close = 0;
const chosen = names.filter((name) => wanted.length === 0 || wanted.some((part) => name.includes(part)));
for (const name of chosen) {
  const slow = readFileSync(new URL(`${name}.js`, FOLDER), "utf8");
  const fixed = slow.replace(/^.*\/\/ fix: /gm, "");
  if (measures) recorded[name] = Number((timeOnNode(slow) / timeOnNode(fixed)).toFixed(1));
  const [before, after] = [slow, fixed].map((source) => reportOf(cli, source));
  const gain = before.profile.cost / after.profile.cost;
  const ratio = gain / recorded[name];
  close += Number(ratio >= 0.5 && ratio <= 2);
  const [first] = before.findings;
  const isMarked = first && slow.split("\n")[first.line - 1]?.includes("// cause:");
  const stays = first && after.findings.some(({ kind, line }) => kind === first.kind && line === first.line);
  const finding = first
    ? `${first.kind}${isMarked ? "" : ", on another line"}${stays ? ", not removed" : ""}`
    : "none";
  printRow(name, recorded[name], gain.toFixed(1), ratio.toFixed(2), `  ${finding}`.padEnd(10));
}
console.log(`${close} of ${chosen.length} gains are within a factor of 2 of Node's.`);
if (measures) writeFileSync(RECORD, `${JSON.stringify(recorded, null, 2)}\n`);

// What Bailout says that a program costs, and what Node takes for it.

import { execFileSync } from "node:child_process";

export function reportOf(cli, source, flags = []) {
  const parameters = ["run", "--no-check", "--timeout", "0", "--report", "-", ...flags, "-"];
  const options = { input: source, maxBuffer: 1 << 30, stdio: ["pipe", "pipe", "ignore"] };
  return JSON.parse(execFileSync(cli, parameters, options));
}

/** Runs a script whose last line of output is a number. */
export function numberFromNode(source, flags = []) {
  const output = execFileSync(process.execPath, ["--allow-natives-syntax", ...flags, "-"], {
    input: source,
    encoding: "utf8",
  });
  return Number(output.trim().split("\n").at(-1));
}

/** In nanoseconds. Other load on the machine changes it far less than it does the time on the clock. */
export const PROCESSOR_TIME = "(({ user, system }) => (user + system) * 1000)(process.cpuUsage())";

export const geometricMean = (numbers) =>
  Math.exp(numbers.reduce((sum, n) => sum + Math.log(n), 0) / numbers.length);

export function printRow(name, ...cells) {
  console.log(name.padEnd(28) + cells.map((cell) => String(cell).padStart(10)).join(""));
}

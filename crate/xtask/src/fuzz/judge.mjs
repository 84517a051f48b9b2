// Reads a JSON array of programs, runs each in a realm of its own, and writes what each printed.
// A program that does not finish gives null.
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";

const outputs = JSON.parse(readFileSync(0, "utf8")).map((source) => {
  let output = "";
  const log = (line) => {
    output += `${line}\n`;
  };
  try {
    runInNewContext(source, { console: { log } }, { timeout: 2000 });
    return output;
  } catch {
    return null;
  }
});
process.stdout.write(JSON.stringify(outputs));

// Times the built site in Chromium, whose path is in CHROMIUM, and prints milliseconds as JSON.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { longFile } from "./long-file.mjs";

const root = fileURLToPath(new URL("../www", import.meta.url));
const server = await preview({ root, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
// Without a GPU, Chromium would emulate one.
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  await page.goto(server.resolvedUrls.local[0]);
  const runToTable = await medianTime(page, "page-program.js", 21, /matches the interpreter.*rebuilt frame/);
  const [key, slowestKey] = await timeTyping(page);

  await page.getByRole("button", { name: "Optimizer" }).click();
  await page.getByRole("dialog").getByText("check", { exact: true }).click();
  await page.keyboard.press("Escape");
  const hashLoop = await medianTime(page, "programs/hash-loop.js", 5, /^Unchecked: the checker is off/);
  console.log(JSON.stringify({ runToTable, key, slowestKey, hashLoop }));
} finally {
  await browser.close();
  await server.close();
}

async function medianTime(page, file, runs, expected) {
  const source = readFileSync(new URL(file, import.meta.url), "utf8");
  const times = [];
  while (times.length < runs) {
    // An empty program in between makes each run draw its table and its marks afresh.
    await page.evaluate(timeRun, "");
    const { milliseconds, verdict } = await page.evaluate(timeRun, source);
    if (!expected.test(verdict)) throw new Error(`${file} ended with "${verdict}"`);
    times.push(milliseconds);
  }
  return times.sort((a, b) => a - b)[(runs - 1) / 2];
}

/** From a key to the next frame: the median and the longest. The pauses let runs start and end meanwhile. */
async function timeTyping(page) {
  const { verdict } = await page.evaluate(timeRun, longFile());
  if (!/matches the interpreter/.test(verdict)) throw new Error(`the long file ended with "${verdict}"`);
  await page.evaluate(() => {
    window.delays = [];
    const painted = ({ timeStamp }) => window.delays.push(performance.now() - timeStamp);
    addEventListener("keydown", (event) => requestAnimationFrame(() => setTimeout(painted, 0, event)));
  });
  await page.getByLabel("JavaScript source").focus();
  for (let word = 0; word < 12; word++) {
    await page.keyboard.type("typing ", { delay: 80 });
    await page.waitForTimeout(300 + 100 * word);
  }
  const delays = (await page.evaluate(() => window.delays)).sort((a, b) => a - b);
  return [delays[delays.length >> 1], delays.at(-1)];
}

/** Runs in the page: pastes the source, then times from a click on Run to the frame that shows the verdict. */
async function timeRun(source) {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const editor = document.querySelector("[aria-label='JavaScript source']");
  const status = document.querySelector("[aria-label=Verdict]");
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", source || " ");
  const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", [modifier]: true }));
  editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  // Long enough for the paste to reach the screen, and too short for it to start a run of its own.
  await new Promise((resolve) => setTimeout(resolve, 120));

  const start = performance.now();
  document.querySelector("header .primary").click();
  await new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (status.ariaBusy === "false") resolve(observer.disconnect());
    });
    observer.observe(status, { attributeFilter: ["aria-busy"] });
  });
  await painted();
  return { milliseconds: performance.now() - start, verdict: status.textContent };
}

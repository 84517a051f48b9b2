import { defineConfig } from "@playwright/test";

// Playwright runs these tests, but drives only its own build of Firefox. Puppeteer drives the one that people have.
export default defineConfig({
  outputDir: "../../target/firefox-tests",
  workers: 1,
  forbidOnly: true,
  reporter: "list",
  timeout: 300_000,
  expect: { timeout: 30_000 },
});

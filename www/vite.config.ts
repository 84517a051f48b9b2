import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { engineFacts } from "./build/engine-facts.ts";
import { lessonFiles } from "./build/lesson-files.ts";
import { manualPage } from "./build/manual-page.ts";
import { offline } from "./build/offline.ts";

export default defineConfig({
  base: "./",
  plugins: [
    engineFacts(),
    lessonFiles(),
    manualPage("bailout-and-v8"),
    manualPage("cost"),
    manualPage("lessons"),
    offline(),
  ],
  resolve: {
    alias: {
      "bailout.wasm?url": `${fileURLToPath(new URL("../dist/pkg/bailout_bg.wasm", import.meta.url))}?url`,
      bailout: fileURLToPath(new URL("../dist/pkg/bailout.js", import.meta.url)),
    },
  },
  worker: { format: "es" },
  // One script, so that no view needs the network later. wasm-pack.toml holds the size budget.
  build: { outDir: "../dist/site", emptyOutDir: true, chunkSizeWarningLimit: 1000, modulePreload: false },
});

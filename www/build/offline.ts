import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

/** Writes the service worker with the list of this build's files, whose names change with their content. */
export function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    generateBundle(_options, bundle) {
      const files = ["./", "icon.svg", ...Object.keys(bundle).filter((name) => name !== "index.html")];
      const script = readFileSync(new URL("service-worker.js", import.meta.url), "utf8");
      const source = `const FILES = ${JSON.stringify(files)};\n${script}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}

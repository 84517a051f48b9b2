import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

const NAME = "virtual:engine-facts";
const PACKAGE = new URL("../../dist/pkg/", import.meta.url);

/** Asks the built engine for what the page must know before that has loaded. */
export function engineFacts(): Plugin {
  return {
    name: "engine-facts",
    resolveId: (id) => (id === NAME ? `\0${NAME}` : null),
    async load(id) {
      if (id !== `\0${NAME}`) return null;
      const engine: typeof import("bailout") = await import(new URL("bailout.js", PACKAGE).href);
      const module = readFileSync(new URL("bailout_bg.wasm", PACKAGE));
      engine.initSync({ module });
      return `export const limits = ${JSON.stringify(engine.limits())}, engineBytes = ${module.length};`;
    },
  };
}

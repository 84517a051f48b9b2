import { readFileSync } from "node:fs";
import { Marked } from "marked";
import type { Plugin } from "vite";

const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse }
th, td { padding: 4px 12px 4px 0; border-bottom: 1px solid #8886; text-align: left; vertical-align: top }
pre { overflow: auto }`;

/** Puts a page of docs/ into the site, as NAME.html. */
export function manualPage(name: string): Plugin {
  const markdown = new Marked({
    renderer: {
      heading({ tokens, text, depth }) {
        const id = text
          .toLowerCase()
          .replaceAll(" ", "-")
          .replace(/[^\w-]/g, "");
        return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
      },
      // The site has no other page of the manual to link to.
      link({ href, tokens }) {
        return /^(#|https:)/.test(href) ? false : this.parser.parseInline(tokens);
      },
    },
  });
  return {
    name: "manual-page",
    generateBundle() {
      const text = readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8");
      const source = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${/^# (.*)/.exec(text)?.[1] ?? name}</title>
<link rel="icon" href="icon.svg">
<style>${STYLE}</style>
<main>${markdown.parse(text, { async: false })}</main>
</html>`;
      this.emitFile({ type: "asset", fileName: `${name}.html`, source });
    },
  };
}

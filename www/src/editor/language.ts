import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import type { LRLanguage } from "@codemirror/language";

/** Types show early in a file, and parsing all of a large one would hold up the page. */
const SAMPLE_CHARACTERS = 50_000;
const TYPESCRIPT_NODES = ["TypeAnnotation", "InterfaceDeclaration", "TypeAliasDeclaration"];

export function languageOf(name: string): LRLanguage {
  // A source without a name may be TypeScript too.
  return /^$|\.[cm]?ts$/.test(name) ? typescriptLanguage : javascriptLanguage;
}

/** A name under which a source that had none still runs. */
export function mainNameFor(text: string): string {
  const cursor = typescriptLanguage.parser.parse(text.slice(0, SAMPLE_CHARACTERS)).cursor();
  while (cursor.next()) if (TYPESCRIPT_NODES.includes(cursor.name)) return "main.ts";
  return "main.js";
}

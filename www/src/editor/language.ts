import { javascriptLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import type { LRLanguage } from "@codemirror/language";
import type { Input } from "@lezer/common";

/** Types show early in a file, and parsing all of a large one would hold up the page. */
const SAMPLE_CHARACTERS = 50_000;
const TYPESCRIPT_NODES = ["TypeAnnotation", "InterfaceDeclaration", "TypeAliasDeclaration"];

/** The `%` of a call of one of V8's natives. After an operand it is a remainder. */
const NATIVE =
  /%(?=[A-Z_]\w*\()(?<=(?:^|[^\w$)\]\s]|\b(?:return|else|void|typeof|await)|\b(?:if|for|while) ?\(.{0,200}\))\s*%)/gm;

const [javascript, typescript] = [withNatives(javascriptLanguage), withNatives(typescriptLanguage)];

export function languageOf(name: string): LRLanguage {
  // A source without a name may be TypeScript too.
  return /^$|\.[cm]?ts$/.test(name) ? typescript : javascript;
}

/** The grammar knows no `%Name(…)`, so the parser is shown `$Name(…)`, which is as long. */
function withNatives(language: LRLanguage): LRLanguage {
  const disguised = (input: Input): Input => ({
    length: input.length,
    lineChunks: input.lineChunks,
    chunk: (from) => input.chunk(from).replace(NATIVE, "$"),
    read: (from, to) => input.read(from, to),
  });
  return language.configure({
    wrap: (_plain, input, fragments, ranges) =>
      language.parser.startParse(disguised(input), fragments, ranges),
  });
}

/** A name under which a source that had none still runs. */
export function mainNameFor(text: string): string {
  const cursor = typescriptLanguage.parser.parse(text.slice(0, SAMPLE_CHARACTERS)).cursor();
  while (cursor.next()) if (TYPESCRIPT_NODES.includes(cursor.name)) return "main.ts";
  return "main.js";
}

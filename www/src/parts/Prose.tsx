import type { ComponentChildren } from "preact";
import { LinkedCode, withTerms } from "./terms.tsx";

/**
 * Text with `code` and **bold**. It builds no markup from the text, so a stranger's text is safe in it.
 * If it is `linked`, its terms lead to the glossary, except the one that it is `about`. Links cannot stand in a button.
 */
export function Prose({ text, linked, about = "" }: { text: string; linked?: boolean; about?: string }) {
  return <>{pieces(text, linked ? new Set([about]) : undefined)}</>;
}

function pieces(text: string, linked: Set<string> | undefined): ComponentChildren {
  const code = (text: string) => (linked ? <LinkedCode text={text} /> : <code>{text}</code>);
  return text.split(/(`` .{1,200}? ``|`[^`]+`|\*\*\S[^*]*\*\*)/).map((piece, index) => {
    if (index % 2 === 0) return linked ? withTerms(piece, linked) : piece;
    if (piece.startsWith("``")) return code(piece.slice(3, -3));
    if (piece.startsWith("`")) return code(piece.slice(1, -1));
    return <strong key={index}>{pieces(piece.slice(2, -2), linked)}</strong>;
  });
}

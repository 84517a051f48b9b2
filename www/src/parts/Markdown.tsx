// Markdown from a stranger. The library only reads it, and each element is made here, so no text becomes HTML.
import { Marked, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { LinkedCode, withTerms } from "./terms.tsx";

const noMatch = () => undefined;
const markdown = new Marked({ breaks: true, tokenizer: { html: noMatch, tag: noMatch } });
const SAFE_ADDRESS = /^(https?:\/\/|mailto:|#(lesson|v1)=)/i;

/** The terms that have been linked so far. Inside a link or a label there is no such set, and no term is. */
type Linked = Set<string> | undefined;

export function Markdown({ text }: { text: string }) {
  const content = useMemo(() => {
    try {
      return elements(markdown.lexer(text), new Set());
    } catch {
      // Thousands of quotes or lists inside each other overflow the stack.
      return <p>{text}</p>;
    }
  }, [text]);
  return <div class="markdown">{content}</div>;
}

function elements(tokens: Token[], linked: Linked): ComponentChildren {
  return tokens.map((token) => element(token as MarkedToken, linked));
}

function element(token: MarkedToken, linked: Linked): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{elements(token.tokens, linked)}</p>;
    case "heading":
      return <h3>{elements(token.tokens, linked)}</h3>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, elements(token.tokens, linked));
    case "br":
    case "hr":
      return h(token.type, null);
    case "list": {
      const items = elements(token.items, linked);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case "list_item":
      return <li>{elements(token.tokens, linked)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token, linked);
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return linked ? <LinkedCode text={token.text} /> : <code>{token.text}</code>;
    case "link":
      return link(token.href, elements(token.tokens, undefined));
    case "image":
      // Loading it would tell its host who reads the note.
      return linked ? link(token.href, `Image: ${token.text || token.href}`) : token.text;
    case "text":
      if (token.tokens) return elements(token.tokens, linked);
      return linked ? withTerms(unescaped(token.text), linked) : unescaped(token.text);
    case "escape":
    case "html":
      return token.text;
  }
}

function link(href: string, label: ComponentChildren) {
  if (!SAFE_ADDRESS.test(href)) return label;
  return (
    <a href={href} {...(!href.startsWith("#") && { target: "_blank", rel: "noreferrer" })}>
      {label}
    </a>
  );
}

function table({ header, rows }: Tokens.Table, linked: Linked) {
  const row = (cells: Tokens.TableCell[]) => (
    <tr>{cells.map((cell) => h(cell.header ? "th" : "td", null, elements(cell.tokens, linked)))}</tr>
  );
  return (
    <table>
      <thead>{row(header)}</thead>
      <tbody>{rows.map(row)}</tbody>
    </table>
  );
}

/** Reads `&lt;` and its kin. Nothing but the entity itself reaches the parser. */
function unescaped(text: string): string {
  const read = (entity: string) => new DOMParser().parseFromString(entity, "text/html").body.textContent;
  return text.replace(/&#?\w+;/g, (entity) => read(entity) || " ");
}

import { marked } from "marked";

const section = (i) =>
  `## Part ${i}\n\n*Some* **text** with [a link](/p?${i}&b) and \`code\`.\n\n- one\n  1. two\n\n| a | b |\n|---|--:|\n| ${i} | <x> |\n`;
const html = marked.parse(Array.from({ length: 30 }, (_, i) => section(i)).join("\n"));
console.log(html.length, html.slice(-400));
console.log(marked.lexer("> quoted\n\n```js\nlet a;\n```").map((token) => token.type));

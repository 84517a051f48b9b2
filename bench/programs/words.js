// Strings, maps, sets and JSON.

const syllables = ["ba", "il", "out", "de", "op", "ti", "mi", "ze", "gu", "ard"];
let seed = 7;
const random = (limit) => {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
};

function sentence() {
  let text = "";
  for (let words = 4 + random(8); words > 0; words--) {
    for (let parts = 1 + random(3); parts > 0; parts--) text += syllables[random(syllables.length)];
    text += " ";
  }
  return `${text[0].toUpperCase()}${text.slice(1).trimEnd()}.`;
}

function hash(text) {
  let value = 0;
  for (let index = 0; index < text.length; index++) value = (value * 31 + text.charCodeAt(index)) >>> 0;
  return value;
}

let checksum = 0;
for (let round = 0; round < 12; round++) {
  const text = Array.from({ length: 3000 }, sentence).join(" ");
  const counts = new Map();
  const endings = new Set();
  for (const token of text.toLowerCase().split(" ")) {
    const word = token.endsWith(".") ? token.slice(0, -1) : token;
    counts.set(word, (counts.get(word) ?? 0) + 1);
    endings.add(word.substring(word.length - 3));
  }
  const ranking = [...counts].sort(([left, a], [right, b]) => b - a || (left < right ? -1 : 1));
  const report = JSON.parse(JSON.stringify(ranking.map(([word, count]) => ({ word, count }))));
  checksum ^= hash(report.map(({ word, count }) => `${word}:${count}`).join()) + hash(text) + endings.size;
}
print(`checksum ${checksum}`);

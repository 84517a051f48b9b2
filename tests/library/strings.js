const text = "one, two, 😀";
console.log(text.split(", "), text.split("", 3), text.split(), "".split(""), "".split(","), ",a,".split(","));
console.log(text.replace("o", "[$&$$$`$'$1]"), text.replaceAll("o", (match, at) => at), "ab".replaceAll("", "-"));
console.log(text.indexOf("two"), text.indexOf("", 99), text.lastIndexOf("o"), text.lastIndexOf("o", 6), text.includes("😀"), text.endsWith("two", 8));
console.log(text.slice(-2), text.substring(8, 5), text.substr(-7, 3), text.at(-3), text.charAt(99), text.charCodeAt(10), text.codePointAt(10), [...text].length);
console.log("5".padStart(4, "ab"), "5".padEnd(3) + "|", "ab".repeat(3), JSON.stringify([" \n a\u00a0".trim(), " a ".trimStart(), " a ".trimEnd()]));
console.log("Straße ǆ".toUpperCase(), "ΟΔΟΣ İ".toLowerCase(), ["a\ud800b".toUpperCase(), "a\ud800".toWellFormed()], "😀".isWellFormed());
console.log(String.fromCharCode(72, 65641), String.fromCodePoint(0x1f600), String.raw`a\n${1}b`, String(Symbol("s")));
console.log(["b", "a", "B", "é", "e", "Z", "_", "10", "9", "f"].sort((a, b) => a.localeCompare(b)).join(" "));
console.log("a10".localeCompare("a9", "en", { numeric: true }), "a".localeCompare("Á", undefined, { sensitivity: "base" }));
console.log("é".normalize("NFD").length, "e\u0301".normalize() === "é");
console.log("abc".split({ [Symbol.split]: (string, limit) => [string, limit] }, 2), "abc".search({ [Symbol.search]: () => 7 }));
console.log(encodeURIComponent("a b&😀"), encodeURI("/a b?c=é"), decodeURI("%2F%20%C3%A9"), decodeURIComponent("%2F"));
for (const attempt of [() => "a".repeat(-1), () => "ab".repeat(2 ** 30), () => decodeURI("%C3"), () => String.fromCodePoint(-1), () => "".trim.call(null)]) {
  try { attempt(); } catch (error) { console.log(String(error)); }
}

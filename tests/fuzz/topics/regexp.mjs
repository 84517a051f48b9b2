// Regular expressions. `scanner` holds a global or sticky one, whose `lastIndex` a repeated call would change.

const PATTERNS = String.raw`/o/ /(\w)(\w)?/ /\b\w+?\b/g /[aeiou]|$/gi /(?<first>.)\k<first>?/su /^\s*(-?\d+)(\.\d*)?/ /(?<=,)[^,]*/g /(?:)/gu /(\p{L}+)\s/dv /(?:(a)|[b-o])+(?!u)/y`;
const withEach = (...templates) =>
  templates.flatMap((template) => PATTERNS.split(" ").map((pattern) => template.split("@R").join(pattern)));

export const REGEXP = {
  shown: ["scanner?.lastIndex"],
  e: withEach(
    "@S.search(@R)",
    "@R.exec(@S)?.index",
    "@S.match(@R)?.length",
    "(scanner ??= @R).exec(@S)?.index",
  ),
  c: withEach("@R.test(@S)", "@R.test(@e)", "(scanner ??= @R).test(@s)"),
  S: withEach(
    "@S.replace(@R, '<$1$&>').slice(0, 40)",
    "@S.slice(0, 6).replace(@R, (t) => @e)",
    "@S.split(@R, @i).join('-')",
    "(@R.exec(@S)?.[1] ?? '')",
    "(@R.test(@S) ? RegExp.$1 : @S)",
  ),
  statements: withEach("scanner = @R;", "(scanner ??= @R).lastIndex = @i;", "note(@R.exec(@S));"),
  nests: withEach("for (let [t] of [...@S.matchAll(new RegExp(@R, 'gu'))].slice(0, 3)) {@b}"),
};

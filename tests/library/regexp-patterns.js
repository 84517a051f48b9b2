// What patterns match, and what is wrong with those that are invalid.

const MATCHES = [
  ["(z)((a+)?(b+)?(c))*", "", "zaacbbbcac"],
  ["(a*)*", "", "b"],
  ["(a*)+?b", "", "aab"],
  ["(?:a|ab)(c|bcd)(d*)", "", "abcd"],
  ["(ab){2,3}?c", "", "abababc"],
  ["a{2,}?b|x{0}", "", "aaab"],
  ["<(.+?)>.*\\1", "s", "<b>\n</b>"],
  ["(?=(a+))a*b\\1", "", "baaabac"],
  ["(.*?)a(?!(a+)b\\2c)\\2(.*)", "", "baaabaac"],
  ["(?<=(\\d+)(\\d+))$", "", "1053"],
  ["(?<=\\1(a))b", "", "aab"],
  ["(?<!\\$)\\b\\d+", "", "$10 20"],
  ["^b$", "m", "a\r\nb\u2028c"],
  ["(?<\\u{61}>.)\\k<a>", "i", "xéÉ"],
  ["[^k]", "iu", "\u212ax"],
  ["[a-z]+", "i", "ſ\u212aS"],
  ["\\w\\b", "iu", "ſ"],
  ["ß", "iu", "ẞ"],
  ["^.$", "u", "😀"],
  ["\\ud83d", "u", "😀\ud83d"],
  ["[😀]", "", "😀"],
  ["\\s+", "", "\u0085\ufeff\u00a0"],
  ["\\p{Lu}\\P{Lu}\\p{Script=Greek}\\p{scx=Hira}", "u", "aÉéβー"],
  ["[\\p{L}--[a-z]]+", "v", "abÇD"],
  ["[[a-f]&&[d-k]]", "v", "ae"],
  ["[\\q{ab|abc|}x]c", "v", "abcc"],
  ["\\p{RGI_Emoji}", "v", "a👩🏽‍🚀"],
  ["\\p{RGI_Emoji_Flag_Sequence}\\p{Emoji_Keycap_Sequence}", "v", "🇧🇪1️⃣"],
  ["[\\cA\\c_]+\\c", "", "\x01\x1f\\c"],
  ["(a)\\01\\400\\8\\2", "", "a\x01 08\x02"],
  ["a{,2}]}\\k\\u{2}[\\d-x]+", "", "a{,2}]}kuu1-x"],
  ["(?=a)*a{0,99999999999999999999}", "", "aa"],
];
for (const [source, flags, text] of MATCHES) {
  const match = new RegExp(source, flags).exec(text);
  console.log(`/${source}/${flags}`, JSON.stringify(match), match?.index);
}

const MISTAKES = {
  "": "( ) (?i:a) (?<1>) (?<a>)|(?<a>) (?<a>)\\k (?<a>)\\k<b> (?<a>?:) [a [b-a] * a** {1} a{2,1} \\ ^*",
  u: "[\\d-a] } a{1 \\a \\1 \\01 [\\1] [\\c] \\u1 \\u{110000} \\p{Nothing} \\p{RGI_Emoji}",
  v: "[^\\p{RGI_Emoji}] [(] [a&&b--c] \\P{RGI_Emoji}",
};
for (const [flags, sources] of Object.entries(MISTAKES)) {
  for (const source of sources.split(" ")) {
    try {
      console.log("accepted", new RegExp(source, flags));
    } catch (error) {
      console.log(`${error}`);
    }
  }
}

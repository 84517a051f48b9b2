// What generated programs are made of. Each program has the core and a few of the topics, so that the
// features of one topic meet each other often.
//
// A line is a template, in which `@` and a letter stand for a smaller part:
//
//   @e any value, mostly a number   @S a string   @A an array   @O an object   @c a condition   @b statements
//   @v @s @a @o @t  a variable that holds such a value (@t: a typed array)
//   @k a constant   @i a small index   @q a string constant   @K a property name   @m a key of a Map or Set
//   @f a call of an earlier function   @p an argument, from the pools of values that are in use by then
//
// Every program must end: loops have small fixed bounds, and nothing assigns to their counters `i` and `j`.
// Nothing may depend on what the language leaves open, such as the last digit of Math.sin.

import { ASSUMPTIONS } from "./topics/assumptions.mjs";
import { BIGINT } from "./topics/bigint.mjs";
import { ASYNC, GENERATORS } from "./topics/coroutines.mjs";
import { DYNAMIC_SCOPES } from "./topics/dynamic-scopes.mjs";
import { PROXIES } from "./topics/proxy.mjs";
import { REGEXP } from "./topics/regexp.mjs";

const lines = ([text]) => text.trim().split(/\n\s*/);
const words = ([text]) => text.trim().split(/\s+/);

export const SMALL = words`0 1 2 3 4 5 7 8 12 31 100 (-1) (-3)`;
export const SMI_EDGES = words`0 0 (-1) (-4) 32 65536 46341 1073741823 (-1073741824)`;
export const EDGES = words`
  0 (-0) (-1) 32 33 65536 46341 1073741823 1073741824 (-1073741824) (-1073741825)
  2147483647 2147483648 (-2147483648) 4294967295 4294967296 9007199254740991 1000000007`;
export const FRACTIONS = words`0.5 (-0.5) 1.5 2.5 (-7.25) 0.1 1e21 NaN Infinity (-Infinity) 5e-324`;
export const OTHERS = words`true false null undefined '7' '' 'x' loud`;

// A function is warmed up on a few neighbours in each of these lists, most often the first.
export const STRINGS = [
  "'bail'",
  "'out,of,here'",
  "'x'",
  "''",
  "'12'",
  "' Padded '",
  "'longer than a short string is'",
  "('a rope that is ' + 'joined at run time '.repeat(2))",
  "'a slice of a long text, '.repeat(4).slice(2)",
  "'d\\u00e9j\\u00e0 \\u00ff'",
  "'\\u03a9mega'",
  "'a\\ud83d\\ude00b'",
  "'-1.5e3'",
];
export const OBJECTS = lines`
  new Point(@p, @p)
  ({ x: @p, y: @p })
  new Heavy(@p)
  ({ x: 0.5, y: @p })
  ({ y: @p, x: @p })
  ({ x: @p, y: @p, z: @p })
  Object.create(table)
  Object.freeze({ x: @p, y: @p })
  ({ get x() { note('get'); return @p; }, set x(value) { note(value); }, y: @p })
  ({ 1: @p, x: @p, 0: @p, y: @p })
  dictionary(@p, @p)`;
export const LISTS = lines`
  [@p, @p, @p, @p]
  [@p, @p, @p, @p, @p, @p, @p, @p]
  [0.5, @p, @p]
  [@p, , @p, @p]
  []
  [0.5, , @p]
  new Array(4)
  ['x', @p, 'y']
  Object.freeze([@p, @p])
  List.of(@p, @p, @p)`;

/** The parts that have no parts, or only such as these. */
export const LEAVES = {
  e: words`@v @v @v @v @k @k i`,
  c: ["@v", "(@v < @k)", "(@v >= @k)", "(@v > @v)", "(@v === @k)", "(@v >= 0 && @v < 32)"],
  S: words`@s @s @q`,
  A: words`@a`,
  O: words`@o`,
  v: words`a b c d e`,
  s: words`s t`,
  a: words`list list pair`,
  o: words`object object local`,
  t: words`words bytes floats clamped`,
  i: ["0", "1", "i", "j", "(@e & 1)", "(@e & 3)", "(@e & 7)", "(@v % 4)"],
  q: [...STRINGS, "','", "'a'", "'o'"],
  K: ["'x'", "'y'", "'z'", "(@c ? 'x' : 'y')", "('k' + @i)", "@i", "@s"],
  m: words`@v @v @k @i @i @e @s @S @o`,
};

/** `locals` are declared in each function, `nests` are statements with a block, and `shown` is printed. */
export const CORE = {
  locals: ["let d = @k, e = @k, t = @q;", "let local = { x: a, y: @k };", "let pair = [b, @k];"],
  e: lines`
    (@e + @e)
    (@e + @e)
    (@e - @e)
    (@e * @e)
    (@e * @k)
    (@e / @e)
    (@e / @k)
    (@e % @e)
    (@e % @k)
    (@e & @e)
    (@e | @e)
    (@e ^ @e)
    (@e << @e)
    (@e >> @e)
    (@e >>> @e)
    (@e >>> 0)
    (@e >>> 0)
    (@e | 0)
    (@e | 0)
    (@e & 31)
    (@e & 255)
    (- @e)
    (~@e)
    (+ @e)
    (@v++)
    (--@v)
    (1 / @e)
    (@c ? @e : @e)
    (@e ?? @e)
    (@e || @e)
    (@e && @e)
    @c
    Math.abs(@e)
    Math.floor(@e)
    Math.ceil(@e)
    Math.round(@e)
    Math.trunc(@e)
    Math.sign(@e)
    Math.sqrt(@e)
    Math.min(@e, @e)
    Math.max(@e, @e)
    Math.imul(@e, @e)
    Math.clz32(@e)
    Math.fround(@e)
    @f
    @f
    @f`,
  c: lines`
    (@e < @e)
    (@e <= @e)
    (@e === @e)
    (@e !== @e)
    (@e == @e)
    (!@e)
    (@c && @c)
    (@c || @c)
    (typeof @v === 'number')
    (typeof @v === 'string')
    (@v == null)
    (@v === undefined)
    Number.isInteger(@e)
    Number.isNaN(@e)
    Object.is(@e, @k)`,
  S: ["(@S + @S)", "(@S + @e)"],
  A: ["[@e, @e]"],
  O: ["({ x: @e, y: @e })"],
  statements: lines`
    @v = @e;
    @v = @e;
    @v = @e;
    @v += @e;
    @v = (@v * 31 + @e) >>> 0;
    @v = (@v + @e) | 0;
    @v = @f;
    note(@e);
    if (@c) return @e;`,
  nests: lines`
    if (@c) {@b}
    if (@c) {@b} else {@b}
    for (let i = 0; i < 3; i++) {@b}
    for (let j = 3; j > 0; j--) {@b}
    for (let i = 0; i < 4; i++) { if (@c) continue; @b if (@c) break; }
    for (let i = 0; i < 3; i++) { if (i === 1) %OptimizeOsr(); @b}
    { let j = 0; do {@b} while (++j < 3 && @c); }
    switch (@e) { case 0:@b case 1:@b break; default:@b}`,
};

export const TOPICS = {
  "regular expressions": REGEXP,
  BigInts: BIGINT,
  assumptions: ASSUMPTIONS,

  objects: {
    shown: ["kept"],
    e: lines`
      @o.x
      @o.y
      @O.x
      @o.z
      @o?.x
      @o[@K]
      @O[@K]
      Object.keys(@O).length`,
    c: ["(@o === @O)", "(@K in @o)", "@o.hasOwnProperty(@K)"],
    O: ["({ y: @e, x: @e })", "({ x: @e, [@K]: @e })", "Object.assign({}, @o)", "(@c ? @O : @O)"],
    statements: lines`
      @o.x = @e;
      @o.y += @e;
      @o.z = @e;
      @o[@K] = @e;
      local = @O;
      if (@c) kept = @O;
      if (@c) delete @o[@K];
      { const inner = { x: @e }, outer = { inner, y: @e }; inner.outer = outer; outer.inner.x += @e; @v = inner.x; }`,
  },

  "double fields": {
    shown: ["body", "other"],
    e: [
      "body.x",
      "body.speed",
      "other.x",
      "(@o.x * 0.5)",
      "(@o.y + body.speed)",
      "new Body(@e).x",
      "body.x++",
    ],
    O: ["body", "other", "new Body(@e)", "({ ...body })", "Object.assign(other, body)"],
    statements: lines`
      body.x += body.speed * @e;
      body.speed = @e / 4;
      @o.x = @e + 0.5;
      @o.y = body.x;
      other.x = body.x;
      body.move(@e);
      local = @O;
      { const before = body.x; @O.x += 0.25; @v = before + body.x; }
      { const held = [body.x, @o.x]; body.x = @e; @o.x *= 1.5; note(held); }`,
  },

  arrays: {
    e: ["@a[@i]", "@a[@i]", "@a[@e]", "@A[@i]", "@a.length", "@a[@a.length - 1]", "@a.pop()", "@a.push(@e)"],
    c: ["(@i in @a)", "Array.isArray(@A)", "(@a[@i] === undefined)"],
    A: ["[@e, , @e]", "[@k, @k, @k]", "[]", "new Array(@e & 7)", "new Array(3).fill(@e)"],
    statements: lines`
      @a[@i] = @e;
      @a[@i] += @e;
      @a[@a.length] = @e;
      @a.push(@e);
      @a.push(@e, @e);
      pair = @A;
      if (@c) @a.length = @e & 7;
      if (@c) delete @a[@i];`,
    nests: ["for (let i = 0; i < list.length && i < 4; i++) { @v += list[i]; @b}"],
  },

  "array methods": {
    e: lines`
      @A[@i]
      @A.length
      @A.at(@e)
      @a.shift()
      @a.unshift(@e)
      @a.pop()
      @A.indexOf(@e)
      @A.indexOf(@v, @e)
      @A.lastIndexOf(@e)
      @A.reduce((d, e) => @e, @e)
      @A.reduce((sum, item) => sum + item)
      @A.reduceRight((sum, item) => sum - item, @e)
      @A.find((d) => @c)
      @A.findIndex((d, i) => @c)
      @A.findLast((d) => @c)`,
    c: ["@A.includes(@e)", "@A.some((d) => @c)", "@A.every((d, i) => @c)"],
    S: ["@A.join(@q)", "@A.join()"],
    A: lines`
      @A.map((d, i) => @e)
      @A.filter((d) => @c)
      @A.slice(@e, @e)
      @A.slice(@i)
      @a.slice()
      @A.concat(@e, @A).slice(-6)
      @A.reverse()
      @A.fill(@e, @i)
      @A.sort()
      @A.sort((d, e) => (d | 0) - (e | 0))
      @a.splice(@i, 1, @e)
      @a.splice(@e, @e)
      @A.flatMap((d) => [d, @e]).slice(0, 5)
      Array.from(@A)
      Array.from({ length: 3 }, (_, i) => @e)`,
    statements: ["pair = @A;", "note(@A);", "@a.push(@e);", "@a[@i] = @e;"],
    nests: ["@A.slice(0, 4).forEach((d, i) => {@b});", "@a.some((d, i) => {@b return i > 2; });"],
  },

  "typed arrays": {
    shown: ["words", "bytes", "floats", "clamped"],
    e: ["@t[@i]", "@t[@i]", "@t[@e]", "@t.length", "words[@i]", "@t[@i]++", "new Int16Array([@e])[0]"],
    statements: ["@t[@i] = @e;", "@t[@i] += @e;", "@t[@e] = @e;", "@t.fill(@e, @i);"],
    nests: ["for (let i = 0; i < floats.length; i++) { @t[i] = @e; @b}"],
  },

  strings: {
    e: lines`
      @S.length
      @s.length
      @S.charCodeAt(@i)
      @s.charCodeAt(@e)
      @S.codePointAt(@i)
      @S.indexOf(@S)
      @S.indexOf(@q, @e)
      @S.lastIndexOf(@q)
      @S[@e]
      Number(@S)
      parseInt(@S)
      parseFloat(@S)`,
    c: lines`
      (@S === @S)
      (@S !== @q)
      (@S < @S)
      (@S == @e)
      (@s[@i] === 'a')
      (!@S)
      @S.includes(@S)
      @S.startsWith(@q)
      @S.endsWith(@S)`,
    S: lines`
      \`<\${@e}|\${@S}>\`
      (@e + @S)
      ('' + @e)
      String(@e)
      (@e | 0).toString(16)
      (+ @e).toFixed(2)
      (typeof @e)
      (@S[@i] ?? '')
      @S.charAt(@e)
      @S.slice(@e)
      @S.slice(@i, @e)
      @S.substring(@e, @e)
      @S.substr(@e, @i)
      @S.toUpperCase()
      @S.toLowerCase()
      @S.trim()
      @S.repeat(@e & 1)
      @S.padStart(@e & 15, @q)
      @S.replace(@q, @q)
      @S.concat(@e)
      @S.split(@q).join('-')
      String.fromCharCode(@e)
      String.fromCharCode(97 + (@e & 15), @e & 255)`,
    A: ["@S.slice(0, 9).split(@q)"],
    statements: ["@s = @S;", "@s += @q;", "@s += @e;", "t = @S + t;", "note(@S);", "@o[@S] = @e;"],
    nests: lines`
      for (let i = 0; i < s.length && i < 4; i++) { @v = (@v * 31 + s.charCodeAt(i)) | 0; @b}
      for (const letter of @S.slice(0, 4)) { t += letter; @b}
      switch (@S) { case 'bail':@b break; case '12':@b case '':@b}`,
  },

  classes: {
    shown: ["Account.opened"],
    locals: ["let account = new Account(@v);"],
    e: lines`
      @o.sum
      @O.sum
      @o.scale?.(@e)
      new Heavy(@e).scale(@e)
      new Point(@e, @e).scale(@e)
      account.balance
      account.deposit(@e)
      Account.peek(@c ? account : @o)
      Account.opened
      new Legacy(@e).twice()
      new (@c ? Point : Heavy)(@e, @e).sum`,
    c: ["(@O instanceof Point)", "(@o instanceof Heavy)", "Account.is(@O)", "(@o.constructor === Point)"],
    O: ["new Point(@e, @e)", "new Heavy(@e)", "new Legacy(@e)", "new Savings(@e)"],
    statements: lines`
      local = @O;
      account = new (@c ? Account : Savings)(@e);
      account.balance = @e;
      note(account.deposit(@e));
      @o.x = @e;
      local = new (class extends Point { z = @e; scale(by) { return super.scale(by) + @e; } })(@e, @e);`,
  },

  closures: {
    locals: ["let closure = (x) => x + @v;", "const closures = [];"],
    e: lines`
      closure(@e)
      closure(@e)
      next()
      (() => @e)()
      ((d, e = @e) => @e)(@e)
      (function (d) { return () => @e; })(@e)()
      adder(@e)(@e)
      twice(closure, @e)
      twice((d) => @e, @e)
      closures[@i]?.()
      closure.call(@o, @e)
      shift.bind(null, @o)(@e)
      descend(@e & 3, @e)`,
    statements: lines`
      closure = (d) => @e & 1 ? d : @v;
      closure = (x) => (@v += x);
      closure = adder(@e);
      closures[@i] = () => @v + i + j;
      for (let i = 0; i < 2; i++) closures[i] = () => @v++ + i;`,
    nests: ["(() => {@b})();", "{ let d = @e; closures[0] = () => d++; @b}"],
  },

  collections: {
    shown: ["map", "set"],
    e: lines`
      map.get(@m)
      (map.get(@m) ?? 0)
      map.size
      set.size
      new Set(@A).size
      new Map([[@m, @e]]).get(@m)
      map.keys().next().value
      weak.get(@o)`,
    c: ["map.has(@m)", "set.has(@m)", "map.delete(@m)", "set.delete(@m)", "weak.has(@O)"],
    A: ["[...set].slice(-4)", "[...map.values()].slice(-4)", "Array.from(map.keys()).slice(-4)"],
    statements: lines`
      map.set(@m, @e);
      map.set(@m, @e);
      set.add(@m);
      set.add(@m);
      { const key = @m; map.set(key, (map.get(key) || 0) + 1); }
      map.delete(@m);
      weak.set(@o, @e);
      if (@c) map.clear();
      if (set.size > 8) set.clear();
      map.forEach((value, key) => { @v = value; if (@v > @k) map.delete(key); });`,
    nests: lines`
      { let j = 0; for (const [d, e] of map) { if (++j > 3) break; @b} }
      { let j = 0; for (const d of set) { if (++j > 3) break; note(d); @b} }
      { let j = 0; for (@v of map.values()) { if (++j > 3) break; @b} }`,
  },

  iteration: {
    e: ["@A.length", "@a.values().next().value"],
    A: ["Object.keys(@O)", "Object.values(@O)", "[...range(@e & 3)]"],
    O: ["Object.create(@o)", "Object.fromEntries(Object.entries(@o))"],
    statements: lines`
      for (const key in @O) t += key;
      for (const key in @o) @v += @o[key];
      for (const item of @A) @v += item;
      if (@c) delete @o[@K];
      @o[@K] = @e;
      @a.push(@e);
      @a.pop();`,
    nests: lines`
      { let j = 0; for (@v of @A) { if (++j > 4) break; @b} }
      { let j = 0; for (const [i, item] of @a.entries()) { if (++j > 3) break; @v = item; @b} }
      { let j = 0; for (const key in @O) { if (++j > 3) break; note(key); @b} }
      { let j = 0; for (const key in object) { if (++j > 3) break; @b @v = object[key]; } }
      { let j = 0; for (const key in @a) { if (++j > 3) break; note(key); @b} }
      for (const item of range(3)) { @v += item; @b if (@c) break; }
      for (@v of [@k, @k]) {@b}`,
  },

  "spread and destructuring": {
    e: lines`
      Math.max(...@A)
      count(...@A)
      count(@e, ...@A, @e)
      rest(@e, @e, @e)
      new Point(...@A).sum
      (([d, e = @e]) => @e)(@A)
      (({ x: d, z: e = @e }) => @e)(@O)`,
    A: ["[...@A]", "[@e, ...@A].slice(0, 6)", "[...@A, ...@A].slice(-6)", "[...@S.slice(0, 3)]"],
    O: ["({ ...@O })", "({ ...@o, x: @e })", "({ z: @e, ...@O })"],
    statements: lines`
      [@v, @v] = [@e, @e];
      [@a[0], @a[1]] = [@a[1], @a[0]];
      [@v, , @v = @e] = @A;
      [@v, ...pair] = @A;
      [@v, @v] = range(@e & 3);
      ({ x: @v, y: @v } = @O);
      ({ [@K]: @v = @e, ...local } = @O);
      { const { x, list: [first] } = { x: @e, list: @A }; @v = x + first; }
      @a.push(...[@e, @e]);
      local = @O;
      pair = @A;`,
  },

  arguments: {
    e: lines`
      arguments.length
      arguments[@e & 1]
      arguments[2]
      arguments[6 + (@e & 1)]
      count(@e)
      count(@e, @e)
      sum(@e, @e, @e)
      sum.apply(null, @A)
      alias(@e, @e)
      alias()
      forward(@o, @e)
      rest(@e)
      rest(@e, @e, @e)`,
    A: ["Array.prototype.slice.call(arguments, 0, 3)", "gather(@e, @e)"],
    statements: ["arguments[@e & 1] = @e;", "note(@A);"],
  },

  exceptions: {
    e: ["risky(@e)", "guarded(() => risky(@e), @e)", "(@c ? @o.missing.x : @e)"],
    statements: ["if (@c) throw @e;", "if (@c) throw new RangeError('no');", "risky(@e);"],
    nests: lines`
      try {@b} catch (error) { note(error); @b}
      try { @v = risky(@e); @b} catch {@b}
      try { @b risky(@e); } catch (error) { note(error); } finally {@b}
      try {@b} finally {@b}
      for (let i = 0; i < 3; i++) { try { @b if (@c) continue; if (@c) break; } finally { @v++; } }`,
  },

  generators: GENERATORS,
  async: ASYNC,
  "dynamic scopes": DYNAMIC_SCOPES,
  proxies: PROXIES,

  invalidation: {
    shown: ["total", "limit"],
    e: lines`
      total
      limit
      limit
      table.y
      @a[1]
      new Point(@e, @e).scale(@e)
      @o.z
      shift(table, @e)
      (disturb(@e), limit)
      (raise(@e) + limit)`,
    statements: lines`
      total = @e;
      total++;
      if (@c) limit = @e;
      if (@c) table.y = @e;
      if (@c) disturb(@i);
      disturb(@v);
      if (@c) %DeoptimizeNow();`,
  },
};

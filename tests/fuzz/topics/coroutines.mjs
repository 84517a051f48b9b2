// Generators and async functions. Their parameters `d` and `e` live in registers across each suspension.

const lines = ([text]) => text.trim().split(/\n\s*/);

const GENERATOR_BODIES = lines`
  d += yield @e; @b return @e;
  for (let i = 0; i < 3; i++) { e = yield d + i; @b d = @e; }
  for (let i = 0; i < 2; i++) for (let j = 0; j < 2; j++) { if (@c) yield @e; d += j; }
  for (let i = 0; i < 3; i++) { d = @e; if (@c) { yield d; break; } }
  try { d = yield e; @b yield @e; } catch (error) { note(error); yield d; } finally { e = yield @e; }
  for (const item of @A.slice(0, 3)) d += (yield item) * e;
  yield* countdown(@e & 3); e = @e; yield* @A.slice(0, 2); return [d, yield e];
  [d = yield e, e] = range(@e & 1); return @e;`;

const ASYNC_BODIES = lines`
  d += await @e; @b return @e;
  for (let i = 0; i < 3; i++) { e = await (d + i); @b d = @e; } return d;
  try { d = await (@c ? Promise.reject(@e) : e); @b} catch (error) { e = await error; } finally { await d; } return @e;
  for await (const item of @A.slice(0, 3)) { d += item; if (@c) break; } return d;
  for await (const item of trickle(@e, @e)) { d += item; @b} return @e;
  [d, e] = await Promise.all([@e, eventually(@e)]); return @e;`;

export const GENERATORS = {
  e: ["countdown(@e & 3).next().value", "[...countdown(@e & 3)].length"],
  A: ["[...countdown(@e & 7)]"],
  nests: [
    "for (const item of countdown(@e & 3)) { @v += item; @b if (@c) break; }",
    ...GENERATOR_BODIES.flatMap((body) => [
      `drive(function* (d, e) { ${body} }, @e, @e, @k);`,
      `for (const item of (function* (d, e) { ${body} })(@e, @e)) { @v = item; if (@c) break; }`,
    ]),
  ],
};

export const ASYNC = {
  statements: ["eventually(@e).then((d) => @e).then(tell, tell);"],
  nests: [
    ...ASYNC_BODIES.map((body) => `launch(async function (d, e) { ${body} }, @e, @e, @k);`),
    ...GENERATOR_BODIES.map((body) => `drive(async function* (d, e) { ${body} }, @e, @e, @k);`),
  ],
};

// Do the rows of a rebuilt frame hold the expressions that they are named after?

export function checkRowNames({ functions }, deopt, { condition, frames }, source, expect) {
  const occurrences = (text) => source.split(text).length - 1;
  // Any other name was cut, or says what a hidden value is for.
  const isExpression = (name) => occurrences(name) > 0 && !/^\([a-z ]+\)$/.test(name);
  for (const [depth, { values }] of deopt.frames.entries()) {
    if (functions[frames[depth].functionId].range.file !== 0) continue;
    for (const name of new Set(values.map(({ name }) => name).filter(isExpression))) {
      const held = new Set(values.filter((row) => row.name === name).map(({ value }) => value));
      expect(held.size <= occurrences(name), `${name} has the values ${[...held].join(" and ")}`);
    }
  }
  // An operation that fails has no result, though an equal expression before it may have.
  const text = source.split("\n")[deopt.line - 1]?.slice(deopt.column - 1, deopt.endColumn - 1);
  if (condition?.kind === "integer-result" && occurrences(text) === 1) {
    const rows = deopt.frames.at(-1).values;
    expect(!rows.some(({ name }) => name === text), `a row has the value of ${text}, which failed`);
  }
}

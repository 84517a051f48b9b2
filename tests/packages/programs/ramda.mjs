import * as R from "ramda";

const summary = R.pipe(
  R.filter((n) => n % 3 > 0),
  R.map(R.multiply(1.5)),
  R.groupBy((n) => (n > 200 ? "high" : "low")),
  R.map(R.sum),
);
console.log(summary(R.range(0, 400)), R.uniq(R.chain((n) => [n % 5, [n % 2]], R.range(0, 200))));
console.log(
  R.over(R.lensPath(["a", 0]), R.inc, { a: [1, 2] }),
  R.toString(R.zipObj(["x", "y"], [new Date(0), /z/g])),
);

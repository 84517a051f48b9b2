// A setting is changed and put back. The code had taken it for a constant, and must now really divide by it.
const TURNS = 400;
const config = { buckets: 16 };
function spread(count) {
  let sum = 0;
  for (let key = 1; key <= count; key++) sum = (sum + key) % config.buckets; // cause: invalidation
  return sum;
}
function tryOut(buckets) {
  const trial = config; // fix: const trial = { name: "trial", buckets: 16 };
  trial.buckets = buckets; // cause: invalidation
  trial.buckets = 16;
}
let last;
for (let t = 0; t < TURNS; t++) {
  if (t === TURNS / 10) tryOut(10);
  last = spread(1001);
}
console.log(last);

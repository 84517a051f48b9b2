// Follows Octane's base.js and one of its programs, and runs that for a small share of its iterations:
// nearly all deopts come in the first few.

const DIVISOR = 200;

BenchmarkSuite.ResetRNG();
for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
  const rounds = Math.ceil(benchmark.deterministicIterations / DIVISOR);
  benchmark.Setup();
  for (let round = 0; round < rounds; round++) benchmark.run();
  benchmark.TearDown();
}

// Follows Octane's base.js and one of its programs, and runs that as few times as it takes to check
// its results. A wrong one throws.

// NavierStokes checks its fifteenth frame.
const ROUNDS = { NavierStokes: 15 };

BenchmarkSuite.ResetRNG();
for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
  benchmark.Setup();
  for (let round = 0; round < (ROUNDS[benchmark.name] ?? 1); round++) benchmark.run();
  benchmark.TearDown();
  console.log(benchmark.name);
}

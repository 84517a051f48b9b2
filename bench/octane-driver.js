// Follows Octane's base.js and one of its programs, and runs that ITERATIONS times, or else for a fixed
// share of the iterations that Octane gives it. Each program checks its own results, and throws if one is wrong.

// Any less, and NavierStokes would not reach the frame that it checks.
const DIVISOR = 12;

BenchmarkSuite.ResetRNG();
for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
  const iterations = globalThis.ITERATIONS ?? Math.ceil(benchmark.deterministicIterations / DIVISOR);
  benchmark.Setup();
  for (let iteration = 0; iteration < iterations; iteration++) benchmark.run();
  benchmark.TearDown();
  print(`${benchmark.name} ran ${iterations} times`);
}

const semver = require("semver");

const versions = Array.from(
  { length: 200 },
  (_, i) => `${i % 5}.${(i * 7) % 11}.${i % 13}${i % 9 ? "" : "-beta.1"}`,
);
console.log(semver.sort(versions).slice(0, 5), semver.maxSatisfying(versions, "^2.3 || ~1.4.0"));
console.log(
  semver.inc("1.2.3", "prerelease", "rc"),
  semver.coerce("v3 final").version,
  semver.subset("^1.2", ">=1"),
);

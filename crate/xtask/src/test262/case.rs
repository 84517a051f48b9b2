//! One test: how to run it, and whether an engine passed it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use yaml_rust2::{Yaml, YamlLoader};

/// A script prints this last. An exception after that is an unhandled rejection, which test262 allows.
const SCRIPT_ENDED: &str = "Test262:ScriptEnded";
const ASYNC_PASSED: &str = "Test262:AsyncTestComplete";
const ASYNC_FAILED: &str = "Test262:AsyncTestFailure:";

pub struct Case {
    /// From the root of the checkout.
    pub path: PathBuf,
    pub checkout: PathBuf,
    pub source: String,
    /// The YAML at the top of the test.
    metadata: Yaml,
}

/// How a run ended, in the words of Bailout's report.
#[derive(Default, Deserialize)]
pub struct Ending {
    pub status: String,
    pub output: String,
    pub error: Option<Failure>,
}

#[derive(Deserialize)]
pub struct Failure {
    pub message: String,
}

impl Case {
    pub fn read(checkout: &Path, path: &Path) -> Result<Case> {
        Self::new(checkout, path, fs::read_to_string(checkout.join(path))?)
    }

    fn new(checkout: &Path, path: &Path, source: String) -> Result<Case> {
        let text = source.split_once("/*---").and_then(|(_, rest)| rest.split_once("---*/"));
        let documents = YamlLoader::load_from_str(text.context("the test has no metadata")?.0)?;
        let metadata = documents.into_iter().next().unwrap_or(Yaml::Null);
        Ok(Case { path: path.to_owned(), checkout: checkout.to_owned(), source, metadata })
    }

    pub fn needs_threads_or_realms(&self) -> bool {
        let left_out = ["Atomics", "SharedArrayBuffer", "cross-realm"];
        self.list("features").any(|feature| left_out.iter().any(|name| feature.starts_with(name)))
    }

    pub fn is_module(&self) -> bool {
        self.has("flags", "module")
    }

    pub fn is_raw(&self) -> bool {
        self.has("flags", "raw")
    }

    /// The scripts to run before the test.
    pub fn harness(&self) -> Vec<PathBuf> {
        if self.is_raw() {
            return Vec::new();
        }
        let done = self.has("flags", "async").then_some("doneprintHandle.js");
        let names = ["assert.js", "sta.js"].into_iter().chain(done).chain(self.list("includes"));
        names.map(|name| self.checkout.join("harness").join(name)).collect()
    }

    /// The name of each mode to run in, and the text for it.
    pub fn modes(&self) -> Vec<(&str, String)> {
        if self.is_module() || self.is_raw() {
            return vec![(if self.is_module() { "module" } else { "raw" }, self.source.clone())];
        }
        let is_negative = !self.metadata["negative"].is_badvalue();
        let end = if is_negative { String::new() } else { format!("\n;$262.print('{SCRIPT_ENDED}');") };
        [("sloppy", "onlyStrict", ""), ("strict", "noStrict", "\"use strict\";\n")]
            .into_iter()
            .filter(|(_, unless, _)| !self.has("flags", unless))
            .map(|(mode, _, start)| (mode, format!("{start}{}{end}", self.source)))
            .collect()
    }

    /// What is wrong with the way that a run ended, if anything.
    pub fn objection(&self, Ending { status, output, error }: &Ending) -> Option<String> {
        let message = error.as_ref().and_then(|error| error.message.lines().next()).unwrap_or_default();
        let negative = &self.metadata["negative"];
        if let Some(name) = negative["type"].as_str() {
            let refused = status == "refused" && message.starts_with(name);
            let threw = status == "threw" && message.starts_with(&format!("Uncaught {name}"));
            let passed = match negative["phase"].as_str() {
                Some("parse") => refused,
                Some("resolution") => refused || threw,
                _ => threw,
            };
            return (!passed).then(|| format!("expected a {name}, but {status}: {message}"));
        }
        if let Some(line) = output.lines().find_map(|line| line.strip_prefix(ASYNC_FAILED)) {
            return Some(format!("rejected: {line}"));
        }
        let printed = |text| output.lines().any(|line| line == text);
        let ended = printed(if self.is_module() { ASYNC_PASSED } else { SCRIPT_ENDED });
        if status != "ok" && !(status == "threw" && ended) {
            return Some(format!("{status}: {message}"));
        }
        (self.has("flags", "async") && !printed(ASYNC_PASSED))
            .then(|| format!("$DONE was not called {message}"))
    }

    fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        self.metadata[key].as_vec().into_iter().flatten().filter_map(Yaml::as_str)
    }

    fn has(&self, key: &str, item: &str) -> bool {
        self.list(key).any(|present| present == item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(metadata: &str) -> Case {
        Case::new(Path::new(""), Path::new("a.js"), format!("/*---\n{metadata}\n---*/")).unwrap()
    }

    fn passes(metadata: &str, status: &str, message: &str, output: &[&str]) -> bool {
        let error = Some(Failure { message: message.to_owned() });
        case(metadata)
            .objection(&Ending { status: status.to_owned(), output: output.join("\n"), error })
            .is_none()
    }

    #[test]
    fn a_script_must_reach_its_end() {
        assert!(passes("", "ok", "", &[SCRIPT_ENDED]));
        assert!(passes("", "threw", "Uncaught 1", &[SCRIPT_ENDED]));
        assert!(!passes("", "threw", "Uncaught 1", &[]));
        assert!(!passes("", "mismatch", "", &[SCRIPT_ENDED]));
        assert!(!passes("", "refused", "Intl is not supported", &[]));
    }

    #[test]
    fn an_async_test_must_say_that_it_passed() {
        assert!(passes("flags: [async]", "ok", "", &[SCRIPT_ENDED, ASYNC_PASSED]));
        assert!(!passes("flags: [async]", "ok", "", &[SCRIPT_ENDED]));
        assert!(!passes("flags: [async]", "ok", "", &[SCRIPT_ENDED, ASYNC_FAILED, ASYNC_PASSED]));
    }

    #[test]
    fn a_negative_test_needs_its_error_in_its_phase() {
        let [parse, runtime] =
            ["parse", "runtime"].map(|phase| format!("negative: {{ phase: {phase}, type: SyntaxError }}"));
        assert!(passes(&parse, "refused", "SyntaxError: no", &[]));
        assert!(!passes(&parse, "refused", "`using` is not supported", &[]));
        assert!(!passes(&parse, "threw", "Uncaught SyntaxError: no", &[]));
        assert!(passes(&runtime, "threw", "Uncaught SyntaxError: no", &[]));
        assert!(!passes(&runtime, "threw", "Uncaught TypeError: no", &[]));
        assert!(!passes(&runtime, "ok", "", &[]));
    }

    #[test]
    fn flags_choose_the_modes() {
        let modes = |flags| Vec::from_iter(case(flags).modes().into_iter().map(|(mode, _)| mode.to_owned()));
        assert_eq!(modes("flags: []"), ["sloppy", "strict"]);
        assert_eq!(modes("flags: [onlyStrict]"), ["strict"]);
        assert_eq!(modes("flags: [noStrict]"), ["sloppy"]);
        assert_eq!(modes("flags: [module, async]"), ["module"]);
    }
}

//! Gives each test a process of the CLI, and with it a new realm.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::case::{Case, Ending, Failure};

pub struct Bailout {
    cli: PathBuf,
    flags: Vec<String>,
    host: PathBuf,
}

impl Bailout {
    pub fn new(cli: PathBuf, flags: Vec<String>, scratch: &Path) -> Result<Self> {
        let host = scratch.join("host.js");
        fs::write(&host, include_str!("host.js"))?;
        Ok(Self { cli, flags, host })
    }

    /// Why the test fails, if it does.
    pub fn failure(&self, case: &Case) -> Result<Option<String>> {
        for (mode, source) in case.modes() {
            if let Some(objection) = case.objection(&self.execute(case, &source)?) {
                return Ok(Some(format!("({mode}) {objection}")));
            }
        }
        Ok(None)
    }

    fn execute(&self, case: &Case, source: &str) -> Result<Ending> {
        let Self { cli, flags, .. } = self;
        let (host, harness) = ((!case.is_raw()).then_some(&self.host), case.harness());
        let path = case.checkout.join(&case.path);
        let test = if case.is_module() { vec![Path::new("--module"), &path] } else { vec![Path::new("-")] };
        let shell = Shell::new()?;
        // A script on standard input imports from the current folder.
        shell.change_dir(path.parent().unwrap_or(&path));
        let command = cmd!(shell, "{cli} run {flags...} --report - {host...} {harness...} {test...}");
        let output = command.stdin(if case.is_module() { "" } else { source }).ignore_status().output()?;
        let crashed = |_| Ending { status: "crashed".to_owned(), ..Ending::default() };
        let mut ending = serde_json::from_slice(&output.stdout).unwrap_or_else(crashed);
        if ["crashed", "mismatch"].contains(&ending.status.as_str()) {
            let errors = String::from_utf8_lossy(&output.stderr);
            let cause = &errors[errors.find("check FAILED").unwrap_or(0)..];
            ending.error = Some(Failure { message: Vec::from_iter(cause.split_whitespace()).join(" ") });
        }
        Ok(ending)
    }
}

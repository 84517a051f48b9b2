//! The page's main paths, in Firefox.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{announce, build, tools};

#[derive(clap::Args)]
pub struct Arguments {
    /// Use dist as it is.
    #[arg(long)]
    no_build: bool,
}

pub fn run(shell: &Shell, arguments: &Arguments) -> Result<()> {
    let firefox = tools::firefox(shell)?;
    if !arguments.no_build {
        build::site(shell)?;
    }
    {
        let _folder = shell.push_dir("tests/firefox");
        tools::npm_packages(shell)?;
    }
    announce(&format!("Running the main paths in {}", cmd!(shell, "{firefox} --version").read()?));
    cmd!(shell, "npx tsc --project tests/firefox").run()?;
    Ok(cmd!(shell, "npx playwright test --config tests/firefox").env("FIREFOX", firefox).run()?)
}

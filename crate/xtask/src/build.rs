//! Builds the npm package, the site and the CLI.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;
use xshell::{Shell, cmd};

use crate::{announce, tools};

pub fn run(shell: &Shell) -> Result<()> {
    site(shell)?;
    check_size(shell)?;
    announce("Building the CLI");
    cmd!(shell, "cargo build --release --package bailout").run()?;
    announce("Built dist/site, dist/pkg and target/release/bailout");
    Ok(())
}

pub fn site(shell: &Shell) -> Result<()> {
    tools::npm_packages(shell)?;
    package(shell)?;
    announce("Building the site");
    Ok(cmd!(shell, "npx vite build www").run()?)
}

pub fn check_size(shell: &Shell) -> Result<()> {
    let size = gzipped_size(shell, Path::new("dist/site"))?;
    let budget = Settings::read(shell)?.size_budget;
    eprintln!("The site is {size} bytes gzipped; its budget is {budget}.");
    ensure!(size <= budget, "the site is {} bytes over the size budget in wasm-pack.toml", size - budget);
    Ok(())
}

pub fn package(shell: &Shell) -> Result<()> {
    let Settings { crate_dir, target, profile, out_dir, out_name, .. } = Settings::read(shell)?;
    let path = tools::wasm_path(shell)?;
    let out_dir = shell.current_dir().join(out_dir);
    // The other mode lets wasm-pack download a wasm-opt.
    let mode = if which::which_in("wasm-opt", Some(&path), ".").is_ok() { "no-install" } else { "normal" };

    announce("Compiling the engine to WebAssembly");
    cmd!(shell, "wasm-pack build {crate_dir} --mode {mode} --target {target} --profile {profile}")
        .args(["--out-name", &out_name, "--out-dir"])
        .arg(&out_dir)
        .env("PATH", path)
        .run()?;
    Ok(shell.copy_file("LICENSE", out_dir)?)
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Settings {
    crate_dir: PathBuf,
    target: String,
    profile: String,
    out_dir: PathBuf,
    out_name: String,
    size_budget: usize,
}

impl Settings {
    fn read(shell: &Shell) -> Result<Self> {
        toml::from_str(&shell.read_file("wasm-pack.toml")?).context("cannot read wasm-pack.toml")
    }
}

fn gzipped_size(shell: &Shell, path: &Path) -> Result<usize> {
    if shell.current_dir().join(path).is_dir() {
        return shell.read_dir(path)?.iter().map(|entry| gzipped_size(shell, entry)).sum();
    }
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&shell.read_binary_file(path)?)?;
    Ok(encoder.finish()?.len())
}

/// The CLI in the development profile, which builds quickly and verifies the graph after each pass.
pub fn quick_cli(shell: &Shell) -> Result<PathBuf> {
    announce("Building the CLI");
    cmd!(shell, "cargo build --package bailout").run()?;
    quick_cli_path()
}

pub fn quick_cli_path() -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(format!("bailout{}", std::env::consts::EXE_SUFFIX)))
}

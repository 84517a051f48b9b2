//! Builds the npm package, the site and the CLI.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Deserialize;
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use crate::{announce, bulk_memory, tools};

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
    check_budget(&shell.current_dir().join("dist/site"), &Settings::read(shell)?.size_budget)
}

/// The page is every file but the engine, so it paints from no more than its budget.
fn check_budget(site: &Path, budget: &Sizes) -> Result<()> {
    let mut sizes = Sizes { page: 0, engine: 0 };
    for entry in WalkDir::new(site) {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "wasm") {
            sizes.engine += gzipped_size(&path)?;
        } else if path.is_file() {
            sizes.page += gzipped_size(&path)?;
        }
    }
    for (part, size, budget) in [("page", sizes.page, budget.page), ("engine", sizes.engine, budget.engine)] {
        eprintln!("The {part} is {size} bytes gzipped; its budget is {budget}.");
        ensure!(size <= budget, "the {part} is {} bytes over its budget in wasm-pack.toml", size - budget);
    }
    Ok(())
}

pub fn package(shell: &Shell) -> Result<()> {
    let Settings { crate_dir, target, profile, out_dir, out_name, .. } = Settings::read(shell)?;
    let path = tools::wasm_path(shell)?;
    let out_dir = shell.current_dir().join(out_dir);

    announce("Compiling the engine to WebAssembly");
    cmd!(shell, "wasm-pack build {crate_dir} --mode no-install --target {target} --profile {profile}")
        .args(["--out-name", &out_name, "--out-dir"])
        .arg(&out_dir)
        .env("PATH", path)
        .run()?;
    let engine = out_dir.join(format!("{out_name}_bg.wasm"));
    shell.write_file(&engine, bulk_memory::call_stand_ins(&shell.read_binary_file(&engine)?)?)?;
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
    size_budget: Sizes,
}

#[derive(Deserialize)]
struct Sizes {
    page: usize,
    engine: usize,
}

impl Settings {
    fn read(shell: &Shell) -> Result<Self> {
        toml::from_str(&shell.read_file("wasm-pack.toml")?).context("cannot read wasm-pack.toml")
    }
}

fn gzipped_size(path: &Path) -> Result<usize> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(&std::fs::read(path)?)?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_and_the_engine_each_have_a_budget() {
        let shell = Shell::new().unwrap();
        let site = shell.create_temp_dir().unwrap();
        for name in ["index.html", "assets/index.js", "assets/engine.wasm"] {
            shell.write_file(site.path().join(name), "text").unwrap();
        }
        let one = gzipped_size(&site.path().join("index.html")).unwrap();
        let check =
            |page, engine| check_budget(site.path(), &Sizes { page, engine }).map_err(|e| e.to_string());
        assert_eq!(check(2 * one, one), Ok(()));
        assert!(check(2 * one - 1, one).unwrap_err().contains("the page is 1 bytes over"));
        assert!(check(2 * one, one - 1).unwrap_err().contains("the engine is 1 bytes over"));
    }
}

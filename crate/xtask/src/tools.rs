//! Finds the tools that a job needs, and installs what is missing into a cache outside the checkout.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use which::which;
use xshell::{Shell, cmd};

use crate::announce;

const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// The oldest Rust that can build the project and for which conda-forge has the wasm target.
const CONDA_RUST: &str = "1.96.0";
const WASM_PACK: &str = "0.14.0";

/// A `PATH` with a Rust that has the wasm target, wasm-pack, and the right wasm-bindgen.
pub fn wasm_path(shell: &Shell) -> Result<OsString> {
    let mut folders = Vec::new();
    if !has_wasm_target(shell)? {
        if which("micromamba").is_ok() {
            folders.push(conda_toolchain(shell)?);
        } else {
            announce("Adding the wasm target with rustup");
            cmd!(shell, "rustup target add {WASM_TARGET}").run().context(
                "cannot get Rust's wasm target. Give rustup network access, or install micromamba, then try again",
            )?;
        }
    }
    // The conda toolchain brings its own wasm-pack.
    if folders.is_empty() {
        folders.push(cargo_install(shell, "wasm-pack", WASM_PACK, "wasm-pack")?);
    }
    // The CLI reads a private format of the library, so their versions must be the same.
    let version = locked_version(shell, "wasm-bindgen")?;
    folders.insert(0, cargo_install(shell, "wasm-bindgen-cli", &version, "wasm-bindgen")?);
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    Ok(env::join_paths(folders)?)
}

pub fn npm_packages(shell: &Shell) -> Result<()> {
    let installed = "node_modules/.installed-lock.json";
    let lock = shell.read_file("package-lock.json")?;
    if shell.read_file(installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    ensure!(which("npm").is_ok(), "npm was not found. Install Node.js 20.19 or newer, then try again");
    announce("Installing the npm packages");
    cmd!(shell, "npm ci --no-audit --no-fund")
        .run()
        .context("cannot install the npm packages. Check that npm can reach its registry")?;
    Ok(shell.write_file(installed, lock)?)
}

/// The browser for the tests.
pub fn chromium(shell: &Shell) -> Result<PathBuf> {
    const REMEDY: &str = "cannot get a Chromium. Install one, or set CHROMIUM to the path of yours";
    if let Some(path) = env::var_os("CHROMIUM") {
        return which(path).context("CHROMIUM is set, but not to a program");
    }
    if let Some(path) =
        ["chromium", "chromium-browser", "google-chrome"].iter().find_map(|name| which(name).ok())
    {
        return Ok(path);
    }
    // Debian's package brings the system libraries that a bare container lacks.
    let is_debian = shell.read_file("/etc/os-release").is_ok_and(|release| release.contains("\nID=debian"));
    if is_debian && cmd!(shell, "id -u").read()? == "0" {
        announce("Installing Chromium with apt-get");
        cmd!(shell, "apt-get update -qq").run().context(REMEDY)?;
        cmd!(shell, "apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core")
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()
            .context(REMEDY)?;
        return which("chromium").context(REMEDY);
    }
    announce("Downloading Playwright's Chromium");
    cmd!(shell, "npx playwright install chromium --no-shell").run().context(REMEDY)?;
    let script = "require('@playwright/test').chromium.executablePath()";
    Ok(cmd!(shell, "node --print {script}").read()?.into())
}

fn has_wasm_target(shell: &Shell) -> Result<bool> {
    Ok(shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?))
}

fn conda_toolchain(shell: &Shell) -> Result<PathBuf> {
    cached(shell, &format!("wasm-tools-{CONDA_RUST}"), |folder| {
        announce("Installing Rust's wasm target, wasm-pack and wasm-opt with micromamba");
        cmd!(shell, "micromamba create --yes --quiet --prefix {folder} --channel conda-forge")
            .args([format!("rust={CONDA_RUST}"), format!("rust-std-{WASM_TARGET}={CONDA_RUST}")])
            .args(["wasm-pack", "binaryen"])
            .run()
            .context("micromamba failed. Check that it reaches conda-forge, or run `rustup target add wasm32-unknown-unknown`")
    })
}

fn cargo_install(shell: &Shell, package: &str, version: &str, binary: &str) -> Result<PathBuf> {
    cached(shell, &format!("{binary}-{version}"), |folder| {
        announce(&format!("Compiling {package} {version}; this happens once and takes a few minutes"));
        cmd!(
            shell,
            "cargo install {package} --version {version} --bin {binary} --root {folder} --debug --force"
        )
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback")
        .run()
        .with_context(|| format!("cannot install {package}. Check that cargo can reach its registry"))
    })
}

/// The `bin` folder of a tool. An install that was interrupted leaves no stamp, and starts over.
fn cached(shell: &Shell, name: &str, install: impl FnOnce(&PathBuf) -> Result<()>) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    let stamp = folder.join("installed");
    if !stamp.exists() {
        shell.remove_path(&folder)?;
        install(&folder)?;
        shell.write_file(stamp, "")?;
    }
    Ok(folder.join("bin"))
}

fn cache() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.context("there is no home folder for the tool cache. Set XDG_CACHE_HOME")?.join("bailout"))
}

fn locked_version(shell: &Shell, name: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Lock {
        package: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        version: String,
    }
    let lock: Lock = toml::from_str(&shell.read_file("Cargo.lock")?)?;
    let package = lock.package.into_iter().find(|package| package.name == name);
    Ok(package.with_context(|| format!("Cargo.lock has no {name}"))?.version)
}

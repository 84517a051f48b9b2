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
const BINARYEN: &str = "121";
const CONDA_FIREFOX: &str = "157.0";
/// What Vite accepts.
const NODE_RANGE: &str = "^20.19.0 || >=22.12.0";

/// A `PATH` with a Rust that has the wasm target, and the project's versions of the wasm tools.
pub fn wasm_path(shell: &Shell) -> Result<OsString> {
    let mut folders = packaging_tools(shell)?;
    if !has_wasm_target(shell)? {
        if has_micromamba() {
            let standard_library = format!("rust-std-{WASM_TARGET}");
            folders.push(conda_install(shell, &["rust", &standard_library], CONDA_RUST)?);
        } else {
            announce("Adding the wasm target with rustup");
            cmd!(shell, "rustup target add {WASM_TARGET}").run().context(
                "cannot get Rust's wasm target. Give rustup network access, or install micromamba, then try again",
            )?;
        }
    }
    folders.extend(env::split_paths(&shell.var_os("PATH").unwrap_or_default()));
    Ok(env::join_paths(folders)?)
}

/// Those on the `PATH` are never taken: an old wasm-opt cannot read what Rust writes.
fn packaging_tools(shell: &Shell) -> Result<Vec<PathBuf>> {
    let mut folders = if has_micromamba() {
        vec![conda_install(shell, &["wasm-pack"], WASM_PACK)?, conda_install(shell, &["binaryen"], BINARYEN)?]
    } else {
        vec![cargo_install(shell, "wasm-pack", WASM_PACK, "wasm-pack")?, binaryen_from_npm(shell)?]
    };
    // The CLI reads a private format of the library, so their versions must be the same.
    let version = locked_version(shell, "wasm-bindgen")?;
    folders.push(cargo_install(shell, "wasm-bindgen-cli", &version, "wasm-bindgen")?);
    Ok(folders)
}

pub fn npm_packages(shell: &Shell) -> Result<()> {
    let installed = "node_modules/.installed-lock.json";
    let lock = shell.read_file("package-lock.json")?;
    if shell.read_file(installed).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    ensure!(which("npm").is_ok(), "npm was not found. Install Node.js {NODE_RANGE}, then try again");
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
    if can_use_apt(shell)? {
        apt_install(shell, "chromium").context(REMEDY)?;
        return which("chromium").context(REMEDY);
    }
    announce("Downloading Playwright's Chromium");
    cmd!(shell, "npx playwright install chromium --no-shell").run().context(REMEDY)?;
    let script = "require('@playwright/test').chromium.executablePath()";
    Ok(cmd!(shell, "node --print {script}").read()?.into())
}

pub fn firefox(shell: &Shell) -> Result<PathBuf> {
    const REMEDY: &str = "cannot get a Firefox. Install one, or set FIREFOX to the path of yours";
    if let Some(path) = env::var_os("FIREFOX") {
        return which(path).context("FIREFOX is set, but not to a program");
    }
    let usual_places = ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"];
    if let Some(path) = usual_places.iter().find_map(|name| which(name).ok()) {
        return Ok(path);
    }
    if can_use_apt(shell)? {
        apt_install(shell, "firefox-esr").context(REMEDY)?;
        return which("firefox-esr").context(REMEDY);
    }
    ensure!(has_micromamba(), REMEDY);
    Ok(conda_install(shell, &["firefox"], CONDA_FIREFOX)?.join("firefox"))
}

fn can_use_apt(shell: &Shell) -> Result<bool> {
    let is_debian = shell.read_file("/etc/os-release").is_ok_and(|release| release.contains("\nID=debian"));
    Ok(is_debian && cmd!(shell, "id -u").read()? == "0")
}

/// Debian's package of a browser brings the system libraries that a bare container lacks.
fn apt_install(shell: &Shell, browser: &str) -> Result<()> {
    announce(&format!("Installing {browser} with apt-get"));
    cmd!(shell, "apt-get update -qq").run()?;
    Ok(cmd!(shell, "apt-get install -y -qq --no-install-recommends {browser} fonts-dejavu-core")
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()?)
}

fn has_wasm_target(shell: &Shell) -> Result<bool> {
    Ok(shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {WASM_TARGET}").read()?))
}

fn has_micromamba() -> bool {
    which("micromamba").is_ok()
}

fn conda_install(shell: &Shell, packages: &[&str], version: &str) -> Result<PathBuf> {
    cached(shell, &format!("{}-{version}", packages[0]), |folder| {
        announce(&format!("Installing {} {version} with micromamba", packages.join(" and ")));
        cmd!(shell, "micromamba create --yes --quiet --prefix {folder} --channel conda-forge")
            .args(packages.iter().map(|package| format!("{package}={version}")))
            .run()
            .context("micromamba failed. Check that it reaches conda-forge")
    })
}

/// This wasm-opt is itself wasm, and slower than conda-forge's.
fn binaryen_from_npm(shell: &Shell) -> Result<PathBuf> {
    cached(shell, &format!("binaryen-{BINARYEN}"), |folder| {
        announce(&format!("Installing binaryen {BINARYEN} with npm"));
        cmd!(shell, "npm install --global --prefix {folder} binaryen@{BINARYEN}.0.0 --no-audit --no-fund")
            .run()
            .context("cannot install binaryen. Check that npm can reach its registry")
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
    let folder = cache(shell)?.join(name);
    let stamp = folder.join("installed");
    if !stamp.exists() {
        shell.remove_path(&folder)?;
        install(&folder)?;
        shell.write_file(stamp, "")?;
    }
    Ok(folder.join("bin"))
}

fn cache(shell: &Shell) -> Result<PathBuf> {
    let base = shell.var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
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

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    fn shell() -> Shell {
        let shell = Shell::new().unwrap();
        shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        shell
    }

    #[test]
    fn the_stated_node_range_is_that_of_vite() {
        let read = |name| shell().read_file(name).unwrap();
        let json = |name| serde_json::from_str::<Value>(&read(name)).unwrap();
        assert_eq!(json("package-lock.json")["packages"]["node_modules/vite"]["engines"]["node"], NODE_RANGE);
        assert_eq!(json("package.json")["engines"]["node"], NODE_RANGE);
        assert!(read("README.md").contains(NODE_RANGE));
    }

    #[test]
    #[cfg(unix)]
    fn a_wasm_opt_on_the_path_is_not_used() {
        let shell = shell();
        let home = shell.create_temp_dir().unwrap();
        let (cache, system) = (home.path().join("bailout"), home.path().join("system"));
        let binaryen = cache.join(format!("binaryen-{BINARYEN}"));
        let others = [("wasm-pack", WASM_PACK), ("rust", CONDA_RUST), ("binaryen", BINARYEN)];
        let bindgen = locked_version(&shell, "wasm-bindgen").unwrap();
        for (name, version) in others.into_iter().chain([("wasm-bindgen", bindgen.as_str())]) {
            shell.write_file(cache.join(format!("{name}-{version}/installed")), "").unwrap();
        }
        // This rustc says that it has the wasm target.
        for program in [binaryen.join("bin/wasm-opt"), system.join("wasm-opt"), system.join("rustc")] {
            shell.write_file(&program, "#!/bin/sh\necho /").unwrap();
            cmd!(shell, "chmod +x {program}").quiet().run().unwrap();
        }
        shell.set_var("XDG_CACHE_HOME", home.path());
        shell.set_var("PATH", system);
        let found = which::which_in("wasm-opt", Some(wasm_path(&shell).unwrap()), ".").unwrap();
        assert_eq!(found, binaryen.join("bin/wasm-opt"));
    }
}

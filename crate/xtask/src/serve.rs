//! Serves the built site, so what runs on localhost is what gets published.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::{announce, build};

pub fn run(shell: &Shell, port: u16) -> Result<()> {
    build::site(shell)?;
    announce("Serving the playground (Ctrl-C stops it)");
    let port = port.to_string();
    Ok(cmd!(shell, "npx vite preview www --port {port}").run()?)
}

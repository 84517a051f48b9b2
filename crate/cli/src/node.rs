//! Runs the program on the installed Node, for V8's list of deopts.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use bailout_engine::files::Format;
use bailout_engine::v8::{V8Run, read_log};
use bailout_engine::{Options, Source};
use serde_json::json;

use crate::disk::Disk;

const DRIVER: &str = include_str!("node.cjs");
const FLAGS: [&str; 9] = [
    "--log-deopt",
    "--no-logfile-per-isolate",
    // On another thread, code would be ready at a different moment in each run.
    "--no-concurrent-recompilation",
    "--no-concurrent-osr",
    "--random-seed=1",
    // Otherwise asm.js becomes WebAssembly, which never deoptimizes.
    "--no-validate-asm",
    "--allow-natives-syntax",
    "--expose-gc",
    "--no-warnings",
];
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const MAX_MESSAGE_CHARACTERS: usize = 300;

pub struct NodeRun {
    pub v8_run: V8Run,
    /// Says so if the program did not reach its end.
    pub notice: Option<String>,
}

/// `None` for a program that Bailout will refuse anyway.
pub fn run(sources: &[Source], options: &Options) -> Result<Option<NodeRun>, String> {
    let Some(formats) = Format::of_entries(sources, options, Box::new(Disk::new())) else { return Ok(None) };
    let entries = sources
        .iter()
        .zip(formats)
        .map(|(source, format)| json!({ "name": source.name(), "text": source.text(), "format": format }));
    let failed = |error: io::Error| format!("cannot run the program on Node: {error}");
    let folder = tempfile::tempdir().map_err(failed)?;
    let mut command =
        prepare(folder.path(), &json!(entries.collect::<Vec<_>>()).to_string()).map_err(failed)?;
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            "--against node needs Node.js, and `node` was not found on the PATH. Install it, or leave the flag out"
                .to_owned()
        }
        _ => failed(error),
    })?;
    let status = wait(&mut child, options.timeout).map_err(failed)?;

    let read =
        |name| String::from_utf8_lossy(&fs::read(folder.path().join(name)).unwrap_or_default()).into_owned();
    let errors = read("errors.txt");
    let v8_run = read_log(&read("v8.log")).map_err(|problem| {
        format!("cannot use Node's log of deopts: {problem}. Node said: {}", headline(&errors))
    })?;
    let notice = match status {
        None => Some(format!("Node was stopped at the time limit of {} s.", options.timeout)),
        Some(status) if status.success() => None,
        Some(status) => Some(format!("On Node the program failed ({status}): {}", headline(&errors))),
    };
    Ok(Some(NodeRun { v8_run, notice }))
}

fn prepare(folder: &Path, entries: &str) -> io::Result<Command> {
    let (driver, list) = (folder.join("bailout-driver.cjs"), folder.join("entries.json"));
    fs::write(&driver, DRIVER)?;
    fs::write(&list, entries)?;
    let mut command = Command::new("node");
    command.args(FLAGS).arg(format!("--logfile={}", folder.join("v8.log").display())).args([driver, list]);
    // Bailout's time zone.
    command.env("TZ", "UTC").stdin(Stdio::null()).stdout(Stdio::null());
    command.stderr(File::create(folder.join("errors.txt"))?);
    Ok(command)
}

/// `None` if it had to be stopped.
fn wait(child: &mut Child, seconds: f64) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while seconds == 0.0 || start.elapsed().as_secs_f64() < seconds {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

/// The line that names the error, among the source line and the stack that Node prints around it.
fn headline(errors: &str) -> String {
    let names_error = |line: &&str| {
        line.split([':', ' '])
            .next()
            .is_some_and(|word| word.ends_with("Error") && word.chars().all(char::is_alphabetic))
    };
    let line = errors.lines().rfind(names_error).or_else(|| errors.lines().find(|line| !line.is_empty()));
    line.unwrap_or("nothing").chars().take(MAX_MESSAGE_CHARACTERS).collect()
}

//! The `bailout` command.

mod arguments;
mod disk;
mod findings;
mod input;
mod listings;
mod table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Instant, SystemTime};
use std::{fs, thread};

use bailout_engine::files::{FileTree, Packed};
use bailout_engine::report::Status;
use bailout_engine::{Host, Options, Permalink, Report, Source, Stream};
use clap::Parser;

use crate::arguments::{Command, LinkArguments, RunArguments};
use crate::disk::Disk;
use crate::input::Input;

/// The compilers recurse over nested source, and built-ins over nested data. Only touched pages cost memory.
const ENGINE_STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Run(arguments) => run(&arguments),
        Command::Link(arguments) => link(arguments),
    };
    ExitCode::from(status.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        Status::Refused
    }) as u8)
}

fn run(arguments: &RunArguments) -> Result<Status, String> {
    let report_file = arguments.report.as_ref().filter(|path| path.as_os_str() != "-");
    let prints_report = arguments.report.is_some() && report_file.is_none();
    spare_sources(report_file, arguments.files.iter().map(PathBuf::as_path))?;
    let report = match Input::read(&arguments.files) {
        Ok(Input { sources, options, has_link, .. }) => {
            let listings = arguments.print.iter().filter_map(|print| print.listing()).collect();
            let options = Options { listings, ..arguments.flags.apply(options) };
            let terminal =
                Terminal { shows_output: !prints_report, reads_disk: !has_link, ..Terminal::new() };
            on_a_large_stack(|| bailout_engine::run(&sources, &options, terminal))?
        }
        Err(message) => Report::refused(message, None),
    };

    let sources = Source::all_of(&report);
    let text = listings::render(&report, &arguments.print) + &findings::render(&report, &sources);
    // If standard error is closed there is nobody to tell, and the exit code still holds.
    let _ = anstream::stderr().write_all(text.as_bytes());

    let json = || serde_json::to_string_pretty(&report).expect("every key of a report is a string") + "\n";
    if let Some(path) = report_file {
        spare_sources(report_file, sources.iter().map(|source| Path::new(source.name())))?;
        fs::write(path, json())
            .map_err(|error| format!("cannot write the report to {}: {error}", path.display()))?;
    } else if prints_report {
        Terminal::new().write(Stream::Output, &json());
    }
    Ok(report.status)
}

fn spare_sources<'a>(
    report_file: Option<&PathBuf>,
    mut sources: impl Iterator<Item = &'a Path>,
) -> Result<(), String> {
    match report_file.and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file()) {
        Some(path) if sources.any(|source| source.canonicalize().is_ok_and(|source| source == path)) => {
            Err(format!("the report would overwrite the script {}", path.display()))
        }
        _ => Ok(()),
    }
}

fn link(arguments: LinkArguments) -> Result<Status, String> {
    let input = Input::read(&[arguments.file])?;
    let (source, mut options) = (&input.sources[0], arguments.flags.apply(input.options));
    if !input.has_link {
        let pack = || bailout_engine::pack(source, &options, Box::new(Disk::new()), Terminal::new());
        Packed { main: options.main, files: options.files } = on_a_large_stack(pack)??;
    }
    let permalink = Permalink {
        source: source.text().to_owned(),
        files: std::mem::take(&mut options.files),
        options: (options != Options::default()).then_some(options),
        view: input.view,
        note: arguments.note.or(input.note),
    };
    let fragment = permalink.encode().map_err(|error| error.to_string())?;
    Terminal::new().write(Stream::Output, &(fragment + "\n"));
    Ok(Status::Ok)
}

fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(ENGINE_STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|error| format!("cannot start the engine's thread: {error}"))?;
        Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

struct Terminal {
    start: Instant,
    start_since_1970: f64,
    /// Not when standard output is for the report, which holds the program's output.
    shows_output: bool,
    reads_disk: bool,
}

impl Terminal {
    fn new() -> Self {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Self {
            start: Instant::now(),
            start_since_1970: since_1970.as_secs_f64(),
            shows_output: true,
            reads_disk: false,
        }
    }
}

impl Host for Terminal {
    fn now(&mut self) -> f64 {
        (self.start_since_1970 + self.start.elapsed().as_secs_f64()) * 1000.0
    }

    fn files(&mut self) -> Option<Box<dyn FileTree>> {
        self.reads_disk.then(|| Box::new(Disk::new()) as _)
    }

    fn write(&mut self, stream: Stream, text: &str) {
        if stream == Stream::Error {
            let _ = io::stderr().write_all(text.as_bytes());
        } else if self.shows_output
            && let Err(error) = io::stdout().write_all(text.as_bytes())
        {
            // A reader such as `head` has seen enough.
            if error.kind() == io::ErrorKind::BrokenPipe {
                std::process::exit(Status::Ok as i32);
            }
            eprintln!("error: cannot write the output: {error}");
            std::process::exit(Status::Refused as i32);
        }
    }
}

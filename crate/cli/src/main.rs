//! The `bailout` command.

mod arguments;
mod comparison;
mod costs;
mod diff;
mod disk;
mod input;
mod listings;
mod node;
mod outcome;
mod snippets;
mod table;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Instant, SystemTime};
use std::{fs, thread};

use bailout_engine::files::{FileTree, Packed};
use bailout_engine::options::{Listing, Tier};
use bailout_engine::report::Status;
use bailout_engine::{Host, Options, Permalink, Report, Source, Stream};
use clap::Parser;

use crate::arguments::{Command, DiffArguments, Flags, LinkArguments, RunArguments};
use crate::disk::Disk;
use crate::input::Input;

/// The compilers recurse over nested source, and built-ins over nested data. Only touched pages cost memory.
const ENGINE_STACK_BYTES: usize = 256 << 20;

fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Run(arguments) => run(&arguments),
        Command::Link(arguments) => link(arguments),
        Command::Diff(arguments) => diff(&arguments),
    };
    ExitCode::from(status.unwrap_or_else(|message| {
        eprintln!("error: {message}");
        Status::Refused
    }) as u8)
}

fn run(arguments: &RunArguments) -> Result<Status, String> {
    let report_file = arguments.report.as_ref().filter(|path| path.as_os_str() != "-");
    let prints_report = arguments.report.is_some() && report_file.is_none();
    let written = [("report", report_file), ("profile", arguments.cpuprofile.as_ref())];
    spare_sources(written, arguments.files.iter().map(PathBuf::as_path).collect())?;
    let mut follows_v8 = false;
    let report = match prepare(&arguments.files, &arguments.flags) {
        Ok((Input { sources, options, has_link, .. }, notice)) => {
            let listings = arguments.print.iter().filter_map(|print| print.listing());
            let listings =
                listings.chain(arguments.cpuprofile.as_ref().map(|_| Listing::Cpuprofile)).collect();
            let options =
                Options { listings, profile: options.profile || arguments.cpuprofile.is_some(), ..options };
            follows_v8 = options.tier == Tier::V8;
            let terminal =
                Terminal { shows_output: !prints_report, reads_disk: !has_link, ..Terminal::new() };
            let mut report = on_a_large_stack(|| bailout_engine::run(&sources, &options, terminal))?;
            report.notices.extend(notice);
            report
        }
        Err(message) => Report::refused(message, None),
    };

    let sources = Source::all_of(&report);
    let mut text = listings::render(&report, &arguments.print) + &outcome::render(&report, &sources);
    text.extend(report.comparison.as_ref().map(|lists| comparison::render(lists, &sources, follows_v8)));
    // If standard error is closed there is nobody to tell, and the exit code still holds.
    let _ = anstream::stderr().write_all(text.as_bytes());

    let json = || serde_json::to_string_pretty(&report).expect("every key of a report is a string") + "\n";
    spare_sources(written, sources.iter().map(|source| Path::new(source.name())).collect())?;
    if let (Some(path), Some(text)) =
        (&arguments.cpuprofile, report.profile.as_ref().and_then(|profile| profile.cpuprofile.as_ref()))
    {
        save("profile", path, text)?;
    }
    if let Some(path) = report_file {
        save("report", path, &json())?;
    } else if prints_report {
        Terminal::new().write(Stream::Output, &json());
    }
    Ok(report.status)
}

/// Reads the program, applies the flags, and runs it on Node if they say so. That may give a notice.
fn prepare(files: &[PathBuf], flags: &Flags) -> Result<(Input, Option<String>), String> {
    let mut input = Input::read(files)?;
    input.options = flags.apply(input.options);
    if flags.against.is_none() {
        return Ok((input, None));
    }
    if input.has_link {
        return Err(
            "--against node does not take a permalink, since on Node its code could reach your files. \
                    If you trust the program, save it as a file"
                .to_owned(),
        );
    }
    let Some(run) = on_a_large_stack(|| node::run(&input.sources, &input.options))?? else {
        return Ok((input, None));
    };
    input.options.v8_run = Some(run.v8_run);
    Ok((input, run.notice))
}

/// `written` names each file that the command is to write.
fn spare_sources(written: [(&str, Option<&PathBuf>); 2], sources: Vec<&Path>) -> Result<(), String> {
    for (what, path) in written {
        if let Some(path) = path.and_then(|path| path.canonicalize().ok()).filter(|path| path.is_file())
            && sources.iter().any(|source| source.canonicalize().is_ok_and(|source| source == path))
        {
            return Err(format!("the {what} would overwrite the script {}", path.display()));
        }
    }
    Ok(())
}

fn save(what: &str, path: &Path, text: &str) -> Result<(), String> {
    fs::write(path, text).map_err(|error| format!("cannot write the {what} to {}: {error}", path.display()))
}

fn diff(arguments: &DiffArguments) -> Result<Status, String> {
    if arguments.flags.no_profile || arguments.flags.against.is_some() {
        return Err("diff compares two profiles, so it takes neither --no-profile nor --against".to_owned());
    }
    let run = |file: &PathBuf| {
        let (Input { sources, options, has_link, .. }, _) =
            prepare(std::slice::from_ref(file), &arguments.flags)?;
        let terminal = Terminal { shows_output: false, reads_disk: !has_link, ..Terminal::new() };
        let report = on_a_large_stack(|| {
            bailout_engine::run(&sources, &Options { profile: true, ..options }, terminal)
        })?;
        let _ = anstream::stderr().write_all(outcome::trouble(&report).as_bytes());
        Ok::<_, String>(report)
    };
    let (before, after) = (run(&arguments.before)?, run(&arguments.after)?);
    if let (Some(old), Some(new)) = (&before.profile, &after.profile) {
        Terminal::new().write(Stream::Output, &diff::render([(&before, old), (&after, new)]));
    }
    Ok(if before.status == Status::Ok { after.status } else { before.status })
}

fn link(arguments: LinkArguments) -> Result<Status, String> {
    let (input, notice) = prepare(&[arguments.file], &arguments.flags)?;
    if let Some(notice) = notice {
        eprintln!("note: {notice}");
    }
    let (source, mut options) = (&input.sources[0], input.options);
    if !input.has_link {
        let pack = || bailout_engine::pack(source, &options, Box::new(Disk::new()), Terminal::new());
        Packed { main: options.main, files: options.files } = on_a_large_stack(pack)??;
        let names: Vec<&str> = options.main.iter().chain(options.files.keys()).map(String::as_str).collect();
        options.v8_run.iter_mut().for_each(|run| run.shorten_paths(&names));
    }
    let permalink = Permalink {
        source: source.text().to_owned(),
        files: std::mem::take(&mut options.files),
        options: (options != Options::default()).then_some(options),
        view: input.view,
        note: arguments.note.or(input.note),
        before: input.before,
        lesson: input.lesson,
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

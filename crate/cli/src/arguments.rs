//! The command line. Doc lines here are the text of `--help`.

use std::path::PathBuf;
use std::str::FromStr;

use bailout_engine::Options;
use bailout_engine::options::{Bug, Listing, Optimization, Tier};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use strum::{EnumMessage, VariantArray};

const EXIT_CODES: &str = "Exit codes: 0 ok, 1 the program threw, 2 refused, 3 the checker found a mismatch, \
                          4 time or memory limit";

#[derive(Parser)]
#[command(name = "bailout", version, about, after_help = EXIT_CODES)]
pub enum Command {
    /// Run scripts in one realm, show each deopt with its table, and check it against the interpreter
    #[command(after_help = EXIT_CODES)]
    Run(RunArguments),
    /// Print the permalink fragment that opens a script in the playground
    Link(LinkArguments),
    /// Run two programs, and show how their cost, findings and deopts differ
    Diff(DiffArguments),
}

#[derive(Args)]
pub struct RunArguments {
    /// A script or module, `-` for standard input, or a permalink
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub flags: Flags,
    /// Write listings to standard error
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    pub print: Vec<Print>,
    /// Write the report as JSON; with `-` to standard output, in place of the program's output
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Write the profile as a file that DevTools and VS Code open
    #[arg(long, value_name = "FILE", conflicts_with = "no_profile")]
    pub cpuprofile: Option<PathBuf>,
}

#[derive(Args)]
pub struct DiffArguments {
    /// A script or module, or a permalink
    pub before: PathBuf,
    /// The same after a change
    pub after: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Args)]
pub struct LinkArguments {
    /// A script or module, `-` for standard input, or a permalink
    pub file: PathBuf,
    #[command(flatten)]
    pub flags: Flags,
    /// A few words to show above the source
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
}

#[derive(Args)]
pub struct Flags {
    /// When to optimize [default: auto]
    #[arg(long, value_parser = one_of::<Tier>())]
    tier: Option<Tier>,
    /// Also run the program there, and compare the deopts
    #[arg(long, value_name = "ENGINE")]
    pub against: Option<Engine>,
    /// Take the last FILE for an ES module, whatever its name and text
    #[arg(long)]
    module: bool,
    /// Skip the checker
    #[arg(long)]
    no_check: bool,
    /// Skip the profile and the findings
    #[arg(long)]
    pub no_profile: bool,
    /// Turn sound optimizations off
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of::<Optimization>())]
    disable: Vec<Optimization>,
    /// Put a compiler bug in on purpose
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of::<Bug>())]
    bug: Vec<Bug>,
    /// Fail every Nth guard that executes
    #[arg(long, value_name = "N")]
    deopt_every: Option<u32>,
    /// Collect garbage at every safepoint that follows an allocation
    #[arg(long)]
    gc_stress: bool,
    /// Have optimized code check each value against the type that the optimizer gave it
    #[arg(long)]
    check_types: bool,
    /// The time limit; 0 for none [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    timeout: Option<f64>,
}

impl Flags {
    /// Lays the flags over the defaults, or over the options of a permalink.
    pub fn apply(&self, mut options: Options) -> Options {
        options.tier = self.tier.unwrap_or(options.tier);
        options.module |= self.module;
        options.check &= !self.no_check;
        options.profile &= !self.no_profile;
        options.disable.extend(&self.disable);
        options.bugs.extend(&self.bug);
        options.deopt_every = self.deopt_every.unwrap_or(options.deopt_every);
        options.gc_stress |= self.gc_stress;
        options.check_types |= self.check_types;
        options.timeout = self.timeout.unwrap_or(options.timeout);
        options
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Engine {
    /// V8, in the `node` on the PATH
    Node,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Print {
    /// The table of every deopt point, fired or not
    Deopts,
    /// Each function's bytecode, with its feedback
    Bytecode,
    /// The IR after each pass, with the passes' remarks
    Ir,
    /// The IR as instruction selection receives it
    Lowered,
    /// That IR in continuation-passing style
    Cps,
    /// The x86 instructions and their bytes
    Asm,
}

impl Print {
    /// What the engine must be asked for.
    pub fn listing(self) -> Option<Listing> {
        match self {
            Self::Deopts => None,
            Self::Bytecode => Some(Listing::Bytecode),
            Self::Ir => Some(Listing::Ir),
            Self::Lowered => Some(Listing::Lowered),
            Self::Cps => Some(Listing::Cps),
            Self::Asm => Some(Listing::Asm),
        }
    }
}

/// Accepts the names of an engine enum's variants, with their doc lines as help.
fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray
        + EnumMessage
        + FromStr<Err = strum::ParseError>
        + Into<&'static str>
        + Copy
        + Send
        + Sync,
{
    let values = T::VARIANTS.iter().map(|&variant| {
        PossibleValue::new(variant.into()).help(variant.get_documentation().unwrap_or_default())
    });
    PossibleValuesParser::new(values).try_map(|name| name.parse::<T>())
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.ok_or("expected a number of seconds, 0 or more")
}

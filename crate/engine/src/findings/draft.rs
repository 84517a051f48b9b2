//! What findings are made from, and one of them before it is ranked.

use bailout_bytecode::{Instruction, Opcode};
use bailout_runtime::ledger::SeenShape;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Site, Vm};

use crate::profile::{Accounts, Books};
use crate::program::{Program, function_name};
use crate::report::{FindingKind, Report};
use crate::wording::{figure, names, rough};

/// One place that pays less than this share of the run is not even counted toward a cause.
const LEAST_SHARE_OF_A_PLACE: u64 = 2_000;

pub struct Evidence<'a> {
    pub vm: &'a Vm,
    pub program: &'a Program,
    pub books: &'a Books,
    pub accounts: &'a Accounts,
}

pub struct Draft {
    pub kind: FindingKind,
    pub site: Site,
    pub cost: u64,
    /// Drafts of one kind with the same cause become one finding.
    pub cause: Cause,
    pub words: Words,
    /// With its label.
    pub origin: Option<(Site, String)>,
    /// Each with its ancestors after it, and how often it was met.
    pub shapes: Vec<(Vec<SeenShape>, u64)>,
    pub deopt: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    At(Site),
    In(FunctionId),
    Shape(u32),
}

pub struct Words {
    pub title: String,
    pub label: String,
    pub message: String,
    pub advice: String,
}

impl Draft {
    pub fn new(kind: FindingKind, site: Site, cost: u64, words: Words) -> Draft {
        Draft {
            kind,
            site,
            cost,
            cause: Cause::At(site),
            words,
            origin: None,
            shapes: Vec::new(),
            deopt: None,
        }
    }

    /// All that pays for one origin is one finding.
    pub fn caused_at(self, origin: Option<Site>, label: &str) -> Draft {
        Draft {
            cause: origin.map_or(self.cause, Cause::At),
            origin: origin.map(|site| (site, label.to_owned())),
            ..self
        }
    }
}

impl Words {
    pub fn new(title: String, label: impl Into<String>, message: String, advice: impl Into<String>) -> Words {
        Words { title, label: label.into(), message, advice: advice.into() }
    }
}

impl Evidence<'_> {
    pub fn counts(&self, cost: u64) -> bool {
        cost > self.accounts.total.total() / LEAST_SHARE_OF_A_PLACE
    }

    pub fn instruction(&self, site: Site) -> Instruction {
        self.vm.bytecode(site.function).instructions[site.offset as usize]
    }

    pub fn opcode(&self, site: Site) -> Opcode {
        self.instruction(site).opcode()
    }

    /// "`rows[i].a`".
    pub fn place(&self, site: Site) -> String {
        names::place(self.program, self.vm, site).replace(";`", "`")
    }

    /// "`total`", "the top level" or "the function on line 4".
    pub fn function(&self, function: FunctionId) -> String {
        let name = function_name(self.vm, function);
        match self.program.range(function, self.vm.bytecode(function).span) {
            _ if name == "(top level)" => "the top level".to_owned(),
            Some(range) if name == "(anonymous)" => format!("the function on line {}", range.line),
            _ => format!("`{name}`"),
        }
    }

    /// "line 4", or "line 4 of `rows.js`" as seen from another file.
    pub fn line(&self, site: Site, seen_from: Site) -> String {
        let [(file, line), (other, _)] =
            [site, seen_from].map(|site| self.program.line_of(self.vm, site).unwrap_or_default());
        let name = self.program.file_name(file);
        let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if file == other { format!("line {line}") } else { format!("line {line} of `{name}`") }
    }

    pub fn are_on_one_line(&self, first: Site, second: Site) -> bool {
        first.function == second.function
            && self.program.line_of(self.vm, first) == self.program.line_of(self.vm, second)
    }

    /// Why a function has no optimized code, as the report says it.
    pub fn why<'r>(&self, report: &'r Report, function: FunctionId) -> Option<&'r str> {
        Some(&report.functions.get(self.program.report_id(function)? as usize)?.why)
    }
}

/// "That happened 180,000 times, at about 32 instructions each instead of 4."
pub fn how_often(times: u64, cost: u64, fast: u64) -> String {
    let instead = if fast == 0 { String::new() } else { format!(" instead of {fast}") };
    let each = rough(cost / times.max(1));
    match times {
        0 | 1 => format!("That happened once, and took about {each} instructions{instead}."),
        _ => format!("That happened {} times, at about {each} instructions each{instead}.", figure(times)),
    }
}

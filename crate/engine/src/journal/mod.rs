//! Writes the report while the program runs. Each event is put into words at once, because the heap
//! objects that it speaks of may change or die.

mod aftermath;
mod compilations;
mod deopts;
mod functions;
pub mod rows;
mod shapes;

use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_optimizer::History;
use bailout_runtime::{FunctionId, Vm};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use self::aftermath::FailedGuard;
use self::deopts::Discard;
use crate::jit::{Installed, Policy, Standing};
use crate::limits::{MAX_LISTED_ROWS, MAX_LISTED_ROWS_ON_REQUEST, MAX_TIMELINE_EVENTS};
use crate::options::Listing;
use crate::program::{Program, function_name};
use crate::report::{ShapeReport, Statistics, TierEvent, TierEventKind};
use crate::{Options, Report};

pub struct Journal {
    options: Options,
    program: Rc<Program>,
    report: Report,
    /// In the order of the report's `functions`: the user's, then built-ins as they come up.
    functions: IndexSet<FunctionId, FxBuildHasher>,
    rows_left: usize,
    /// The report's id for each point that it lists, by compilation and index in the table.
    point_ids: FxHashMap<(u32, u32), u32>,
    /// By compilation.
    discards: FxHashMap<u32, Discard>,
    failed_guards: Vec<FailedGuard>,
    /// The first function that each one was inlined into.
    inlined_into: FxHashMap<FunctionId, FunctionId>,
    shapes: BTreeMap<u32, ShapeReport>,
}

impl Journal {
    pub fn new(options: &Options, program: &Rc<Program>) -> Journal {
        Journal {
            options: options.clone(),
            program: Rc::clone(program),
            report: Report::default(),
            functions: program.user_functions().collect(),
            rows_left: if options.listings.is_empty() { MAX_LISTED_ROWS } else { MAX_LISTED_ROWS_ON_REQUEST },
            point_ids: FxHashMap::default(),
            discards: FxHashMap::default(),
            failed_guards: Vec::new(),
            inlined_into: FxHashMap::default(),
            shapes: BTreeMap::new(),
        }
    }

    pub fn compilation_count(&self) -> u32 {
        self.report.compilations.len() as u32
    }

    /// Returns the notice.
    pub fn internal_error(&mut self, vm: &Vm, function: FunctionId, problem: &str) -> String {
        let name = function_name(vm, function);
        let notice = format!("Internal error: a bug in Bailout kept `{name}` from being compiled: {problem}");
        self.notice(notice.clone());
        notice
    }

    pub fn finish(
        &mut self,
        vm: &mut Vm,
        policy: &Policy,
        standings: &FxHashMap<FunctionId, Standing>,
        history: &History,
        emulation: bailout_emulator::Statistics,
    ) -> Report {
        self.conclude_explanations(vm);
        self.list_functions(vm, policy, standings, history);
        if self.options.wants(Listing::Shapes) {
            self.list_all_shapes(vm);
        }
        self.report.shapes = std::mem::take(&mut self.shapes).into_values().collect();
        self.report.statistics = Statistics {
            ticks: vm.ticks(),
            optimized_ticks: vm.ticks().saturating_sub(vm.interpreted_ticks()),
            deopts: self.report.statistics.deopts,
            collections: vm.heap_statistics().collections,
            translated: emulation.translated,
            untranslatable: emulation.declined + emulation.failed,
        };
        std::mem::take(&mut self.report)
    }

    fn function_id(&mut self, function: FunctionId) -> u32 {
        self.functions.insert_full(function).0 as u32
    }

    fn event(&mut self, vm: &Vm, installed: &Installed, kind: TierEventKind, deopt: Option<u32>) {
        if self.report.timeline.len() >= MAX_TIMELINE_EVENTS {
            return self.notice(format!("The timeline is cut after {MAX_TIMELINE_EVENTS} events."));
        }
        let function_id = self.function_id(installed.function);
        self.report.timeline.push(TierEvent {
            tick: vm.ticks(),
            function_id,
            kind,
            compilation: installed.id,
            deopt,
        });
    }

    /// Whether there is still room for tables and listings.
    fn has_room(&mut self) -> bool {
        if self.rows_left == 0 {
            self.notice("The report is large, so its later listings are left out, and its later compilations list only the points that fired.".to_owned());
        }
        self.rows_left > 0
    }

    fn spend(&mut self, rows: usize) {
        self.rows_left = self.rows_left.saturating_sub(rows);
    }

    fn notice(&mut self, notice: String) {
        if !self.report.notices.contains(&notice) {
            self.report.notices.push(notice);
        }
    }
}

//! The report so far, and what later entries need to know of earlier ones.

use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_heap::Value;
use bailout_optimizer::ir::Reason;
use bailout_runtime::speculation::GlobalState;
use bailout_runtime::{FunctionId, Site, Vm};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::bets::Bet;
use crate::facts::remedy::Lesson;
use crate::jit::Installed;
use crate::limits::{MAX_LISTED_ROWS, MAX_LISTED_ROWS_ON_REQUEST, MAX_TIMELINE_EVENTS};
use crate::options::Options;
use crate::program::Program;
use crate::report::{Invalidation, LazyReason, Report, ShapeReport, TierEvent, TierEventKind};

#[derive(Clone)]
pub struct Journal {
    pub(super) options: Options,
    pub(super) program: Rc<Program>,
    pub(super) report: Report,
    pub(super) rows_left: usize,
    /// The report's id for each point that it lists, by compilation and index in the table.
    pub(super) point_ids: FxHashMap<(u32, u32), u32>,
    /// By compilation, until it is discarded.
    pub(super) premises: FxHashMap<u32, Premises>,
    /// By compilation.
    pub(super) discards: FxHashMap<u32, Discard>,
    pub(super) failed_guards: Vec<FailedGuard>,
    pub(super) counts: Counts,
    pub(super) last_deopt_was_forced: bool,
    /// The compilations that each function was inlined into.
    pub(super) inlined_into: FxHashMap<FunctionId, Vec<u32>>,
    pub(super) shapes: BTreeMap<u32, ShapeReport>,
}

/// What a compilation was built on, as far as its graph or the heap told only at the time.
#[derive(Clone)]
pub struct Premises {
    /// For each point of the table.
    pub bets: Vec<Option<Bet>>,
    /// By the cell of each global variable that it relies on.
    pub globals: FxHashMap<Value, GlobalState>,
}

/// Of all deopts, listed or not, apart from forced ones.
#[derive(Clone, Default)]
pub struct Counts {
    pub by_guard: FxHashMap<(Site, Reason), u32>,
    /// These two go by a function's `id` in the report.
    pub failed_guards: FxHashMap<u32, u32>,
    pub discarded: FxHashMap<u32, u32>,
    /// The functions in which a guard has failed without the code being thrown away.
    pub kept_code: FxHashSet<u32>,
    /// By compilation.
    pub lazy: FxHashMap<u32, u32>,
}

/// Why a compilation was discarded, for the lazy deopts that follow.
#[derive(Clone)]
pub struct Discard {
    pub reason: LazyReason,
    pub invalidation: Invalidation,
}

/// A listed deopt whose guard really failed.
#[derive(Clone)]
pub struct FailedGuard {
    pub deopt: usize,
    pub function: FunctionId,
    pub reason: Reason,
    pub lesson: Lesson,
}

impl Journal {
    pub fn new(options: &Options, program: &Rc<Program>) -> Journal {
        Journal {
            options: options.clone(),
            program: Rc::clone(program),
            report: Report::default(),
            rows_left: row_limit(options),
            point_ids: FxHashMap::default(),
            premises: FxHashMap::default(),
            discards: FxHashMap::default(),
            failed_guards: Vec::new(),
            counts: Counts::default(),
            last_deopt_was_forced: false,
            inlined_into: FxHashMap::default(),
            shapes: BTreeMap::new(),
        }
    }

    pub(super) fn function_id(&mut self, function: FunctionId) -> u32 {
        self.program.list(function)
    }

    pub(super) fn event(&mut self, vm: &Vm, installed: &Installed, kind: TierEventKind, deopt: Option<u32>) {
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
    pub(super) fn has_room(&mut self) -> bool {
        self.has_room_for(1)
    }

    pub(super) fn has_room_for(&mut self, rows: usize) -> bool {
        if rows > self.rows_left {
            let limit = row_limit(&self.options);
            self.notice(format!(
                "The tables and listings are cut at their limit of {limit} rows. Past it, only the points that fired are listed."
            ));
        }
        rows <= self.rows_left
    }

    /// The first rows of a listing, as many as there is room for.
    pub(super) fn fit<Row>(&mut self, mut rows: Vec<Row>) -> Vec<Row> {
        if !self.has_room_for(rows.len()) {
            rows.truncate(self.rows_left);
        }
        self.spend(rows.len());
        rows
    }

    pub(super) fn spend(&mut self, rows: usize) {
        self.rows_left = self.rows_left.saturating_sub(rows);
    }

    pub(super) fn notice(&mut self, notice: String) {
        if !self.report.notices.contains(&notice) {
            self.report.notices.push(notice);
        }
    }
}

fn row_limit(options: &Options) -> usize {
    if options.listings.is_empty() { MAX_LISTED_ROWS } else { MAX_LISTED_ROWS_ON_REQUEST }
}

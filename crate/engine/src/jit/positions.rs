//! Where optimized code comes from in the user's source, and which of its guards are to be forced.

use std::cell::Cell;
use std::rc::Rc;

use bailout_codegen::{Point, PointKind};
use bailout_runtime::{Site, Vm};

use super::code_space::Installed;
use crate::options::{ForcedGuard, GuardPosition};
use crate::program::{Program, function_name};
use crate::report::SourceRange;

impl Installed {
    /// The site's expression or, inside an inlined built-in, the user's call of that.
    pub fn user_range(&self, program: &Program, vm: &Vm, site: Site) -> Option<SourceRange> {
        let call_of = |site: &Site| {
            self.inlined.iter().find(|(callee, _)| *callee == site.function).map(|&(_, call)| call)
        };
        std::iter::successors(Some(site), call_of)
            .take(1 + self.inlined.len())
            .find_map(|site| program.site_range(vm, site))
    }

    /// A point's frames tell which call of a built-in it is in, where that is inlined more than once.
    pub fn point_range(&self, program: &Program, vm: &Vm, point: &Point) -> SourceRange {
        let callers = point.frames.iter().rev().skip(1).filter(|_| !point.hoisted);
        std::iter::once(point.site)
            .chain(callers.map(|frame| Site { function: frame.info.function, offset: frame.info.offset }))
            .find_map(|site| program.site_range(vm, site))
            .or_else(|| self.user_range(program, vm, point.site))
            .unwrap_or_default()
    }
}

/// Looks for one guard of `Options::force` in each new compilation.
pub struct GuardSearch {
    wanted: ForcedGuard,
    program: Rc<Program>,
    /// How many guards at the wanted position have been compiled so far.
    seen: Cell<u32>,
}

impl GuardSearch {
    pub fn new(wanted: &ForcedGuard, program: &Rc<Program>) -> Self {
        Self { wanted: wanted.clone(), program: program.clone(), seen: Cell::new(0) }
    }

    /// The guard's index in the code's table.
    pub fn find_in(&self, vm: &Vm, installed: &Installed) -> Option<u32> {
        let Some(GuardPosition { function, range, reason, occurrence }) = &self.wanted.at else {
            return (self.wanted.compilation == installed.id).then_some(self.wanted.point);
        };
        if installed.is_builtin || function_name(vm, installed.function) != *function {
            return None;
        }
        let is_there = |point: &Point| {
            matches!(point.kind, PointKind::Eager(its_reason) if its_reason.to_string() == *reason)
                && installed.point_range(&self.program, vm, point) == *range
        };
        (0..)
            .map_while(|index| Some((index, installed.code.table.point(index)?)))
            .filter(|(_, point)| is_there(point))
            .find(|_| self.seen.replace(self.seen.get() + 1) == *occurrence)
            .map(|(index, _)| index)
    }
}

//! Where the events of a run arrive, and where its report is finished.

use std::cell::RefCell;

use bailout_optimizer::ir::Graph;
use bailout_optimizer::{History, Record};
use bailout_runtime::{FunctionId, Vm};

use super::functions::why_not_compiled;
use super::state::Journal;
use crate::jit::{Cause, Deoptimization, Installed, Listener, Obstacle, Summary};
use crate::options::Listing;
use crate::report::{Report, Statistics};

impl Listener for RefCell<Journal> {
    fn compiled(&self, vm: &Vm, installed: &Installed, graph: &Graph, record: &Record, history: &History) {
        self.borrow_mut().compiled(vm, installed, graph, record, history);
    }

    fn gave_up(&self, vm: &Vm, function: FunctionId, obstacle: &Obstacle) {
        if matches!(obstacle, Obstacle::Internal(_)) {
            self.borrow_mut().notice(why_not_compiled(vm, function, obstacle));
        }
    }

    fn discarded(&self, vm: &Vm, installed: &Installed, cause: Cause) {
        self.borrow_mut().discarded(vm, installed, cause);
    }

    fn deoptimized(&self, vm: &Vm, deoptimization: &Deoptimization) {
        self.borrow_mut().deoptimized(vm, deoptimization);
    }
}

impl Journal {
    pub fn finish(&mut self, vm: &Vm, summary: &Summary) -> Report {
        let &Summary { policy, standings, history, emulator } = summary;
        let emulation = emulator.statistics();
        self.conclude_explanations(vm, history);
        self.list_functions(vm, policy, standings, history);
        if self.options.wants(Listing::Shapes) {
            self.list_all_shapes(vm);
        }
        self.add_examples(vm);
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
}

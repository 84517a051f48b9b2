//! The `memory` listing: the objects of a deopt, and an example of each shape.

use bailout_heap::Value;
use bailout_runtime::Vm;

use super::state::Journal;
use crate::limits::{MAX_BLOCKS_OF_A_DEOPT, MAX_DEOPTS_WITH_MEMORY, MAX_SHAPE_EXAMPLES};
use crate::options::Listing;
use crate::report::Deopt;
use crate::wording::memory::blocks;

impl Journal {
    /// What the guard tested comes first, and then the frames from the innermost outwards.
    pub(super) fn add_memory(&self, vm: &Vm, deopt: &mut Deopt) {
        if !self.options.wants(Listing::Memory) || self.report.deopts.len() >= MAX_DEOPTS_WITH_MEMORY {
            return;
        }
        let tested = deopt.operands.iter().filter_map(|operand| operand.word);
        let in_frames = deopt.frames.iter().rev().flat_map(|frame| &frame.values);
        for word in tested.chain(in_frames.map(|value| value.word)) {
            if deopt.memory.len() >= MAX_BLOCKS_OF_A_DEOPT {
                return;
            }
            let found = blocks(vm, Value(word), &deopt.memory);
            deopt.memory.extend(found);
        }
    }

    pub(super) fn add_examples(&mut self, vm: &Vm) {
        if !self.options.wants(Listing::Memory) {
            return;
        }
        let mut wanted = self.shapes.len().min(MAX_SHAPE_EXAMPLES);
        let mut objects = vm.heap.receivers();
        while wanted > 0
            && let Some(object) = objects.next()
        {
            let shape = self.shapes.get_mut(&vm.heap.shape(vm.heap.shape_of(object)).id);
            if let Some(shape) = shape.filter(|shape| shape.example.is_empty()) {
                shape.example = blocks(vm, object, &[]);
                wanted -= usize::from(!shape.example.is_empty());
            }
        }
    }
}

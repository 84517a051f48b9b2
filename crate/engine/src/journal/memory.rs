//! The `memory` listing: the objects of a deopt, and an example of each shape.

use bailout_codegen::Point;
use bailout_heap::layout::{InstanceType, array};
use bailout_heap::{Mode, Value};
use bailout_runtime::Vm;
use rustc_hash::FxHashSet;

use super::rows;
use super::state::Journal;
use crate::limits::{MAX_BLOCKS_OF_A_DEOPT, MAX_DEOPTS_WITH_MEMORY, MAX_SHAPE_EXAMPLES};
use crate::options::Listing;
use crate::report::Deopt;
use crate::wording::memory::blocks;

impl Journal {
    /// What the guard tested comes first, and then the frames from the innermost outwards.
    pub(super) fn add_memory(&self, vm: &Vm, deopt: &mut Deopt, point: &Point) {
        if !self.options.wants(Listing::Memory) || self.report.deopts.len() >= MAX_DEOPTS_WITH_MEMORY {
            return;
        }
        let tested = deopt.operands.iter().filter_map(|operand| Some((operand.word?, Vec::new())));
        let in_frames = deopt.frames.iter().enumerate().rev().flat_map(|(depth, frame)| {
            let rows = rows::of_frame(&self.program, vm, point, depth).into_iter().zip(&frame.values);
            rows.map(move |(row, value)| {
                let variables =
                    row.register.map(|register| rows::captured(vm, &point.frames[depth], register));
                (value.word, variables.unwrap_or_default())
            })
        });
        // An inlined closure has its maker's context too, but only the maker knows the names in it.
        let mut roots: Vec<(u32, Vec<String>)> = tested.chain(in_frames).collect();
        roots.sort_by_key(|&(word, ref variables)| {
            variables.is_empty() && vm.instance_type(Value(word)) == InstanceType::Context
        });
        for (word, variables) in roots {
            if deopt.memory.len() >= MAX_BLOCKS_OF_A_DEOPT {
                return;
            }
            let found = blocks(vm, Value(word), &variables, &deopt.memory);
            deopt.memory.extend(found);
        }
    }

    pub(super) fn add_examples(&mut self, vm: &Vm) {
        if !self.options.wants(Listing::Memory) {
            return;
        }
        let (mut seen, mut left) = (FxHashSet::default(), MAX_SHAPE_EXAMPLES);
        for object in vm.heap.receivers() {
            let shape = vm.heap.shape_of(object);
            // The shapes of arrays are there from the start, so only an array tells that the program used one.
            let is_array = matches!(vm.instance_type(object), InstanceType::Array | InstanceType::TypedArray);
            let is_telling =
                object.0 > vm.realm.first_address_of_program && vm.heap.count(object, array::LENGTH) > 0;
            if (is_array && !is_telling) || !seen.insert(shape) {
                continue;
            }
            if is_array
                && vm.heap.shape(shape).mode == Mode::Shared
                && self.options.wants(Listing::Shapes)
                && self.has_room()
            {
                self.list_shape(vm, shape);
            }
            if let Some(listed) = self.shapes.get_mut(&vm.heap.shape(shape).id) {
                listed.example = blocks(vm, object, &[], &[]);
                left -= usize::from(!listed.example.is_empty());
            }
            if left == 0 {
                return;
            }
        }
    }
}

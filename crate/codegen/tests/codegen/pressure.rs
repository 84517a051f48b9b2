//! Random programs with more live values than registers, full of operators that want particular ones.

use crate::builder::Builder;
use crate::guest::{End, Guest, SCRATCH, listing};
use bailout_codegen::Options;
use bailout_heap::address_space::cell;
use bailout_heap::layout::ElementsKind;
use bailout_optimizer::ir::{MathFunction, NodeId, Op, Representation, Zeros};
use bailout_optimizer::types::Type;
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use std::collections::BTreeMap;

/// Builds a program and works out its values at the same time.
struct Program {
    builder: Builder,
    random: SmallRng,
    /// Of each variable in the builder's frame.
    values: Vec<i32>,
    /// The variables' values at each guard that runs, by the offset of its site.
    at_guard: BTreeMap<u32, Vec<i32>>,
}

impl Program {
    fn statements(&mut self, count: u32, depth: u32) {
        for _ in 0..count {
            match self.random.random_range(0..12) {
                0 if depth > 0 => self.choice(depth - 1),
                1 if depth > 0 => self.single_iteration(depth - 1),
                2 => drop(self.builder.call_host(&[])),
                _ => self.assignment(),
            }
        }
    }

    fn variable(&mut self) -> (NodeId, i32) {
        let index = self.random.random_range(0..self.values.len() as u32) as usize;
        (self.builder.frame[index], self.values[index])
    }

    fn assignment(&mut self) {
        let ((left, a), (right, b)) = (self.variable(), self.variable());
        let (op, result) = match self.random.random_range(0..10) {
            0 => (Op::Word32Sar, Some(a.wrapping_shr(b as u32))),
            1 => (Op::Int32Mod, a.checked_rem(b)),
            2 => (Op::CheckedInt32Mod(Zeros::Identify), a.checked_rem(b)),
            3 => (Op::CheckedInt32Sub, a.checked_sub(b)),
            4 => (Op::CheckedInt32Mul(Zeros::Distinguish), a.checked_mul(b).filter(|&product| product != 0)),
            5 => (Op::Int32LessThan, Some((a < b).into())),
            6 => (Op::Float64Call(MathFunction::Mod), a.checked_rem(b)),
            7 => (Op::StoreTypedElement(ElementsKind::Int8), Some((a as i8).into())),
            _ => (Op::Int32Add, Some(a.wrapping_add(b))),
        };
        let (op, result) = result.map_or((Op::Word32Xor, a ^ b), |result| (op, result));
        let builder = &mut self.builder;
        let node = match op {
            Op::Float64Call(_) => {
                let floats = [left, right].map(|input| builder.add(Op::ChangeInt32ToFloat64, &[input]));
                let remainder = builder.add(op, &floats);
                builder.add(Op::TruncateFloat64ToWord32, &[remainder])
            }
            Op::StoreTypedElement(kind) => {
                let (data, mask) = (builder.int32(SCRATCH as i32 + 0x200), builder.int32(255));
                let index = builder.add(Op::Word32And, &[right, mask]);
                builder.add(op, &[data, index, data, left]);
                builder.add(Op::LoadTypedElement(kind), &[data, index, data])
            }
            _ => builder.add(op, &[left, right]),
        };
        builder.graph[node].site.offset = node.as_u32();
        self.at_guard.insert(node.as_u32(), self.values.clone());
        let target = self.random.random_range(0..self.values.len() as u32) as usize;
        (builder.frame[target], self.values[target]) = (node, result);
    }

    fn choice(&mut self, depth: u32) {
        let ((left, a), (right, b)) = (self.variable(), self.variable());
        let condition = self.builder.add(Op::Int32LessThan, &[left, right]);
        let (if_true, if_false) = self.builder.branch(condition);
        let (join, phis) = self.builder.new_block(&vec![Representation::Int32; self.values.len()]);
        let before = (self.builder.frame.clone(), self.values.clone());
        let outcomes = [if_true, if_false].map(|block| {
            (self.builder.frame, self.values) = before.clone();
            self.builder.enter(block);
            self.statements(3, depth);
            self.builder.goto(join, &self.builder.frame.clone());
            self.values.clone()
        });
        self.builder.enter(join);
        self.builder.frame = phis;
        self.values.clone_from(&outcomes[usize::from(a >= b)]);
    }

    fn single_iteration(&mut self, depth: u32) {
        let (header, phis) = self.builder.new_block(&vec![Representation::Int32; self.values.len() + 1]);
        let (zero, one) = (self.builder.int32(0), self.builder.int32(1));
        self.builder.goto(header, &[&[one], &self.builder.frame[..]].concat());
        self.builder.enter(header);
        self.builder.add(Op::Tick, &[]);
        let (body, exit) = self.builder.branch(phis[0]);
        self.builder.enter(body);
        self.builder.frame = phis[1..].to_vec();
        self.statements(5, depth);
        self.builder.goto(header, &[&[zero], &self.builder.frame[..]].concat());
        self.builder.enter(exit);
        self.builder.frame = phis[1..].to_vec();
    }
}

#[test]
fn results_and_frames_are_right_whatever_is_spilled() {
    let mut guest = Guest::new();
    let mut deopts = 0;
    for seed in 0..300 {
        let mut random = SmallRng::seed_from_u64(seed);
        let inputs: Vec<i32> = (0..2 + seed % 12).map(|_| random.random_range(-5000..5000)).collect();
        let mut builder = Builder::new();
        let load = |index| builder.load(SCRATCH + 4 * index, Representation::Int32, Type::SIGNED32);
        builder.frame = (0..inputs.len() as u32).map(load).collect();
        let mut program = Program { builder, random, values: inputs.clone(), at_guard: BTreeMap::new() };
        program.statements(30, 2);
        let Program { mut builder, values, at_guard, .. } = program;
        for (index, variable) in (0..).zip(builder.frame.clone()) {
            builder.store(SCRATCH + 0x100 + 4 * index, variable);
        }
        builder.give(builder.frame[0]);
        let code = guest.compile_with(&builder.graph, Options { deopt_every: true, ..Options::default() });
        for (index, input) in (0..).zip(inputs) {
            guest.state.write(SCRATCH + 4 * index, input as u32);
        }

        for countdown in 1.. {
            guest.state.write(cell::GUARD_COUNTDOWN, countdown);
            let End::Deoptimized(point, cpu) = guest.run(&code, &[]) else { break };
            let found: Vec<i32> =
                point.frames[0].values.iter().map(|&row| guest.state.bits(row, &cpu) as i32).collect();
            assert_eq!(guest.state.read(cell::GUARD_COUNTDOWN), 0, "seed {seed}");
            assert_eq!(found, at_guard[&point.site.offset], "seed {seed}\n{}", listing(&code));
            deopts += 1;
        }
        let found: Vec<i32> = (0..values.len() as u32)
            .map(|index| guest.state.read(SCRATCH + 0x100 + 4 * index) as i32)
            .collect();
        assert_eq!(found, values, "seed {seed}\n{}", listing(&code));
    }
    assert!(deopts > 1000, "only {deopts} frames were compared");
}

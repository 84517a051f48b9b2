//! Metering: each function has a budget, and pays from it for the bytecode that is interpreted. The
//! price is that code's size in V8's bytecode, so that it gets hot when it would there.
//!
//! Paying at each instruction would halve the interpreter's speed. So a return pays for all the code before
//! it, a jump back pays for its loop, and a jump forward is paid back what it skips.

use super::operation::Code;
use crate::feedback::{AccessFeedback, MAX_POLYMORPHISM};
use crate::{FunctionId, Site, Vm};
use bailout_bytecode::{Constant, Instruction};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A jump back also names the loop's depth and a feedback slot.
const BACK_EDGE_BYTES: u16 = 4;

#[derive(Default)]
pub(crate) struct Meter {
    pub(super) is_on: bool,
    /// By operation.
    extents: Vec<Extent>,
    /// By function.
    accounts: Vec<Account>,
    /// By operation: all those, itself included, that have one inline cache in V8.
    sharers: FxHashMap<usize, Rc<[usize]>>,
    /// The loop header that runs next was reached by a jump back.
    pub(super) took_back_edge: bool,
}

/// Where an instruction would lie in its function's bytecode.
#[derive(Clone, Copy)]
struct Extent {
    function: FunctionId,
    start: i32,
    end: i32,
}

#[derive(Clone, Copy, Default)]
struct Account {
    left: i32,
    /// Of all its bytecode.
    size: u32,
}

impl Meter {
    /// For a jump, or without a target for a return. Gives `None`, and pays nothing, if the tier has to hear of it.
    #[inline(always)]
    pub(super) fn try_to_pay(&mut self, position: usize, target: Option<usize>) -> Option<()> {
        let (left, price) = self.bill(position, target);
        (*left >= price || price <= 0).then(|| *left = left.saturating_sub(price))
    }

    /// The budget, and the price.
    #[inline(always)]
    fn bill(&mut self, position: usize, target: Option<usize>) -> (&mut i32, i32) {
        let Extent { function, end, .. } = self.extents[position];
        let price = end - target.map_or(0, |target| self.extents[target].start);
        (&mut self.accounts[function.0 as usize].left, price)
    }
}

/// What an inline cache knows. It is compared before and after an instruction.
#[derive(PartialEq)]
pub(super) enum CacheState {
    Empty,
    Global,
    Access(AccessFeedback),
}

impl Vm {
    /// From now on [`crate::Tier::budget_is_spent`] is called. Every budget starts at zero.
    pub fn start_metering(&mut self) {
        self.meter.is_on = true;
        self.price_new_operations();
    }

    /// The function's estimated size in V8's bytecode; zero until it has been metered.
    pub fn metered_size(&self, function: FunctionId) -> u32 {
        self.meter.accounts.get(function.0 as usize).map_or(0, |account| account.size)
    }

    pub fn budget(&self, function: FunctionId) -> i32 {
        self.meter.accounts.get(function.0 as usize).map_or(0, |account| account.left)
    }

    pub fn set_budget(&mut self, function: FunctionId, bytes: i32) {
        self.account(function).left = bytes;
    }

    /// Whether the loop header that is running was reached from the loop's end, not from before it.
    /// It can be asked once.
    pub fn take_back_edge(&mut self) -> bool {
        std::mem::take(&mut self.meter.took_back_edge)
    }

    /// The slow path's [`Meter::try_to_pay`].
    pub(super) fn pay(&mut self, position: usize, target: Option<usize>) {
        if !self.meter.is_on {
            return;
        }
        self.meter.took_back_edge = target.is_some_and(|target| target <= position);
        if self.meter.try_to_pay(position, target).is_none()
            && let Some(tier) = self.tier.clone()
        {
            let (left, price) = self.meter.bill(position, target);
            *left = left.saturating_sub(price);
            tier.budget_is_spent(self, self.meter.extents[position].function);
        }
    }

    pub(super) fn cache_state(&self, position: usize) -> CacheState {
        match self.instruction_at(position) {
            (site, Instruction::GetGlobal { name, .. } | Instruction::SetGlobal { name, .. }) => {
                let constants = self.record(site.function).bytecode.as_ref().map(|code| &code.constants);
                // V8 keeps a module's variables in a context, which needs no cache.
                let is_cached =
                    constants.is_some_and(|all| !matches!(all[name.0 as usize], Constant::Cell(_)));
                let sharers =
                    self.meter.sharers.get(&position).map_or(std::slice::from_ref(&position), Rc::as_ref);
                let has_run = sharers.iter().any(|&other| self.operations[other].code != Code::Unseen);
                if is_cached && has_run { CacheState::Global } else { CacheState::Empty }
            }
            _ => (self.shared_feedback(position))
                .or_else(|| Some(self.caches.access(position)?.feedback.clone()))
                .map_or(CacheState::Empty, CacheState::Access),
        }
    }

    /// What the accesses that share a cache with this one have seen together.
    pub(super) fn shared_feedback(&self, position: usize) -> Option<AccessFeedback> {
        let caches = self.meter.sharers.get(&position)?.iter().filter_map(|&other| self.caches.access(other));
        let mut all = caches.map(|cache| &cache.feedback);
        let mut joined = all.next()?.clone();
        for other in all {
            joined.megamorphic |= other.megamorphic;
            for &shape in &other.shapes {
                if !joined.shapes.contains(&shape) {
                    joined.shapes.push(shape);
                }
            }
        }
        while joined.shapes.len() > MAX_POLYMORPHISM
            && let Some(index) = joined.shapes.iter().position(|&shape| self.heap.shape(shape).deprecated)
        {
            joined.shapes.remove(index);
        }
        joined.megamorphic |= joined.shapes.len() > MAX_POLYMORPHISM;
        if joined.megamorphic {
            joined.shapes.clear();
        }
        Some(joined)
    }

    pub(super) fn price_new_operations(&mut self) {
        while self.meter.is_on && self.meter.extents.len() < self.operations.len() {
            let Site { function, .. } = self.caches.site(self.meter.extents.len());
            let bytecode = self.record(function).bytecode.clone().expect("it has operations");
            let (code, mut sizes) = (&bytecode.instructions, bytecode.ignition_sizes());
            let (first, mut end) = (self.meter.extents.len(), 0);
            for (offset, instruction) in code.iter().enumerate() {
                // The fast loop does a test and the jump after it in one step.
                if let Some(
                    Instruction::JumpIfTrue { condition, .. } | Instruction::JumpIfFalse { condition, .. },
                ) = code.get(offset + 1)
                    && instruction.output() == Some(*condition)
                {
                    sizes[offset] += std::mem::take(&mut sizes[offset + 1]);
                }
                let is_back_edge = instruction.jump_target().is_some_and(|target| target as usize <= offset);
                let start = end;
                end += i32::from(if is_back_edge { BACK_EDGE_BYTES } else { sizes[offset] });
                self.meter.extents.push(Extent { function, start, end });
            }
            for group in bytecode.cache_sharers() {
                let group: Rc<[usize]> = group.iter().map(|&offset| first + offset as usize).collect();
                self.meter.sharers.extend(group.iter().map(|&position| (position, Rc::clone(&group))));
            }
            self.account(function).size = end.cast_unsigned();
            if let Some(tier) = self.tier.clone() {
                tier.metering_starts(self, function);
            }
        }
    }

    fn account(&mut self, function: FunctionId) -> &mut Account {
        let (accounts, index) = (&mut self.meter.accounts, function.0 as usize);
        accounts.resize(accounts.len().max(index + 1), Account::default());
        &mut accounts[index]
    }
}

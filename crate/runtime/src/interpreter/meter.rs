//! Metering: each function has a budget, and pays from it for every instruction that is interpreted.
//! The price is the instruction's size in V8's bytecode, so that code gets hot when it would there.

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
    prices: Vec<Price>,
    /// By function.
    accounts: Vec<Account>,
    /// By operation: all those, itself included, that have one inline cache in V8.
    sharers: FxHashMap<usize, Rc<[usize]>>,
    /// The last instruction that was paid for jumped back.
    took_back_edge: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Price {
    function: FunctionId,
    bytes: u16,
    /// Only here and at a return is the budget looked at.
    is_back_edge: bool,
    is_return: bool,
}

#[derive(Clone, Copy, Default)]
struct Account {
    left: i32,
    /// The sum of the function's prices.
    size: u32,
}

impl Meter {
    /// `None` if the tier has to hear of this operation.
    #[inline(always)]
    pub(super) fn affordable(&self, position: usize) -> Option<Price> {
        let price = self.prices[position];
        let is_checked = price.is_back_edge || price.is_return;
        (!is_checked || self.accounts[price.function.0 as usize].left >= price.bytes.into()).then_some(price)
    }

    #[inline(always)]
    pub(super) fn pay(&mut self, price: Price) {
        let left = &mut self.accounts[price.function.0 as usize].left;
        *left = left.saturating_sub(price.bytes.into());
        self.took_back_edge = price.is_back_edge;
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
    pub fn took_back_edge(&self) -> bool {
        self.meter.took_back_edge
    }

    /// Gives the slow path's payment.
    pub(super) fn pay_for(&mut self, position: usize) {
        let (price, is_affordable) = (self.meter.prices[position], self.meter.affordable(position).is_some());
        if price.bytes > 0 {
            self.meter.pay(price);
        }
        if let Some(tier) = self.tier.clone().filter(|_| !is_affordable) {
            tier.budget_is_spent(self, price.function);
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
        while self.meter.is_on && self.meter.prices.len() < self.operations.len() {
            let Site { function, .. } = self.caches.site(self.meter.prices.len());
            let bytecode = self.record(function).bytecode.clone().expect("it has operations");
            let (code, mut sizes) = (&bytecode.instructions, bytecode.ignition_sizes());
            let first = self.meter.prices.len();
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
                let is_return =
                    matches!(instruction, Instruction::Return { .. } | Instruction::Suspend { .. });
                let bytes = if is_back_edge { BACK_EDGE_BYTES } else { sizes[offset] };
                self.meter.prices.push(Price { function, bytes, is_back_edge, is_return });
            }
            for group in bytecode.cache_sharers() {
                let group: Rc<[usize]> = group.iter().map(|&offset| first + offset as usize).collect();
                self.meter.sharers.extend(group.iter().map(|&position| (position, Rc::clone(&group))));
            }
            self.account(function).size =
                self.meter.prices[first..].iter().map(|price| u32::from(price.bytes)).sum();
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

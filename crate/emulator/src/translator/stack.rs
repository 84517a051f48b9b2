//! Finds the stack accesses that need no mask.
//!
//! Wherever control comes in, `esp` and `ebp` are checked to be a margin away from both ends of
//! memory. From there on this follows how far they can have moved: while that and an access's
//! displacement stay within the margin, masking would change nothing. `esp` is checked again after
//! a `lea` has moved it by a variable amount.

use super::graph::{Graph, Landing};
use crate::Gpr;
use crate::instruction::{Instruction, Operation, Place};

/// After this many changes a block's bounds are given up, as a loop may push without end.
const MOST_CHANGES: u8 = 8;

/// The least and the greatest offset of a register from a checked value, if it has one.
type Drift = Option<(i64, i64)>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Reach {
    esp: Drift,
    ebp: Drift,
}

/// What holds at the start of each block.
pub(super) fn analyze(graph: &Graph) -> Vec<Reach> {
    let mut reaches: Vec<Option<Reach>> =
        graph.blocks.iter().map(|block| block.landing.map(Reach::at)).collect();
    let mut changes = vec![0; reaches.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &graph.order {
            let Some(mut reach) = reaches[block] else { continue };
            graph.instructions_of(block).iter().for_each(|instruction| reach.advance(instruction));
            for successor in graph.successors(block).filter(|&next| graph.blocks[next].landing.is_none()) {
                let reach =
                    if graph.checks_stack(successor) { Reach { esp: Some((0, 0)), ..reach } } else { reach };
                let old = reaches[successor];
                let widens = changes[successor] == MOST_CHANGES;
                let new = Some(old.map_or(reach, |old| old.merge(reach, widens)));
                if new != old {
                    reaches[successor] = new;
                    changes[successor] += u8::from(!widens);
                    changed = true;
                }
            }
        }
    }
    reaches.into_iter().map(Option::unwrap_or_default).collect()
}

/// The registers that must keep the margin for control to come in here. At the start `ebp` is
/// still the caller's, and could be anything.
pub(super) fn checked_at(landing: Landing) -> &'static [Gpr] {
    if landing == Landing::Start { &[Gpr::Esp] } else { &[Gpr::Esp, Gpr::Ebp] }
}

impl Reach {
    fn at(landing: Landing) -> Reach {
        let mut reach = Reach::default();
        checked_at(landing).iter().for_each(|&register| reach.set(register, Some((0, 0))));
        reach
    }

    pub fn is_within(self, margin: u32, base: Gpr, displacement: u32) -> bool {
        let spare = i64::from(margin) - i64::from(displacement as i32).abs();
        self.get(base).is_some_and(|(least, greatest)| -spare <= least && greatest <= spare)
    }

    pub fn advance(&mut self, instruction: &Instruction) {
        let Instruction { form, target, source, memory, immediate, .. } = *instruction;
        let written = match (form.operation, form.target, form.source) {
            (Operation::Push, ..) => return self.set(Gpr::Esp, self.moved(Gpr::Esp, 4_u32.wrapping_neg())),
            (Operation::Pop, ..) => {
                self.esp = self.moved(Gpr::Esp, 4);
                None
            }
            (Operation::Leave, ..) => return *self = Reach { esp: self.moved(Gpr::Ebp, 4), ebp: None },
            (Operation::Compare | Operation::Test, ..) => return,
            (Operation::Move, Place::Gpr32, Place::Gpr32) => self.get(source),
            (Operation::Add, Place::Gpr32, Place::Immediate) => self.moved(target, immediate),
            (Operation::Subtract, Place::Gpr32, Place::Immediate) => {
                self.moved(target, immediate.wrapping_neg())
            }
            (Operation::LoadAddress, ..) if memory.index.is_none() => {
                memory.base.and_then(|base| self.moved(base, memory.displacement))
            }
            (Operation::Exchange, _, Place::Gpr16 | Place::Gpr32) => {
                self.set(source, None);
                None
            }
            _ => None,
        };
        if matches!(form.target, Place::Gpr16 | Place::Gpr32) {
            self.set(target, written);
        }
    }

    pub fn copy(&mut self, from: Gpr, to: Gpr) {
        self.set(to, self.get(from));
    }

    fn merge(self, other: Reach, widens: bool) -> Reach {
        let merge = |old: Drift, new: Drift| {
            let merged = old.zip(new).map(|(old, new)| (old.0.min(new.0), old.1.max(new.1)));
            merged.filter(|_| !widens || merged == old)
        };
        Reach { esp: merge(self.esp, other.esp), ebp: merge(self.ebp, other.ebp) }
    }

    fn moved(self, register: Gpr, by: u32) -> Drift {
        let by = i64::from(by as i32);
        self.get(register).map(|(least, greatest)| (least + by, greatest + by))
    }

    fn get(self, register: Gpr) -> Drift {
        match register {
            Gpr::Esp => self.esp,
            Gpr::Ebp => self.ebp,
            _ => None,
        }
    }

    fn set(&mut self, register: Gpr, drift: Drift) {
        match register {
            Gpr::Esp => self.esp = drift,
            Gpr::Ebp => self.ebp = drift,
            _ => {}
        }
    }
}

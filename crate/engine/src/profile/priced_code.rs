//! One compilation, as the books see it: what each instruction is part of, and what it causes.

use std::ops::RangeInclusive;

use bailout_codegen::{Caused, RuntimeEntry};
use bailout_optimizer::ir::{MathFunction, NodeId};
use bailout_runtime::ledger::{Bill, Purpose, price};
use bailout_runtime::{Address, Site};
use rustc_hash::FxHashMap;

use super::entry::{Entry, Item};
use super::roles::{Role, Roles};
use crate::jit::Installed;
use crate::report::CostParts;

pub struct PricedCode {
    /// A built-in's has none.
    pub id: Option<u32>,
    /// All its return addresses.
    pub addresses: RangeInclusive<Address>,
    instructions: Vec<Instruction>,
    /// One for each node, and for each run of instructions without one.
    pieces: Vec<(Site, Role)>,
}

struct Instruction {
    pc: u32,
    piece: usize,
    causes: Option<Caused>,
}

impl PricedCode {
    pub fn new(installed: &Installed, roles: &Roles) -> PricedCode {
        let (code, start) =
            (&installed.code, Site { function: installed.function, offset: installed.osr.unwrap_or(0) });
        let (mut pieces, mut by_node) = (vec![(start, Role::Glue)], FxHashMap::<NodeId, usize>::default());
        let mut piece = 0;
        let instructions = code.provenance.iter().map(|instruction| {
            let mut add = |new| {
                pieces.push(new);
                pieces.len() - 1
            };
            piece = match instruction.node.filter(|_| !installed.is_builtin) {
                Some(node) => {
                    *by_node.entry(node).or_insert_with(|| add((roles.site(node), roles.role(node))))
                }
                None if pieces[piece].1 == Role::Glue => piece,
                None => {
                    pieces.push((pieces[piece].0, Role::Glue));
                    pieces.len() - 1
                }
            };
            Instruction { pc: instruction.pc, piece, causes: instruction.causes }
        });
        let instructions = instructions.collect();
        let id = (!installed.is_builtin).then_some(installed.id);
        PricedCode { id, addresses: code.address..=code.end(), instructions, pieces }
    }

    pub fn size(&self) -> usize {
        self.instructions.len()
    }

    /// `counts` has one for each instruction.
    pub fn each_entry(&self, counts: &[u64], visit: &mut impl FnMut(Entry)) {
        let mut sums = vec![(0, CostParts::default()); self.pieces.len()];
        for (instruction, &count) in self.instructions.iter().zip(counts).filter(|(_, count)| **count > 0) {
            let (times, parts) = &mut sums[instruction.piece];
            let counts_objects =
                matches!(self.pieces[instruction.piece].1, Role::Boxing { .. } | Role::Allocation { .. });
            parts.x86 += count;
            match instruction.causes {
                Some(Caused::Allocation { bytes }) => {
                    parts.allocation +=
                        count * (price::OBJECT + u64::from(bytes) / 8 * price::COLLECTED_EIGHT_BYTES);
                    *times = count.max(*times);
                }
                Some(Caused::Call(entry)) => parts.runtime += count * self.price_of(entry),
                None if counts_objects => {}
                None => *times = count.max(*times),
            }
        }
        for (&(site, role), (times, mut parts)) in
            self.pieces.iter().zip(sums).filter(|(_, sum)| sum.1.x86 > 0)
        {
            parts.runtime += times
                * match role {
                    Role::Lookup { is_keyed: true } => price::KEYED_HIT,
                    Role::Lookup { is_keyed: false } => price::MEGAMORPHIC_HIT,
                    Role::FloatRemainder => price::FLOAT_REMAINDER,
                    _ => 0,
                };
            parts.allocation += if role.is_kept() { times * price::KEPT_OBJECT } else { 0 };
            visit(Entry { site, compilation: self.id, item: Item::Code(role), times, parts });
        }
    }

    pub fn entry_of_bill(&self, return_address: Address, purpose: Purpose, bill: Bill) -> Entry {
        let pc = return_address - self.addresses.start();
        let next = self.instructions.partition_point(|instruction| instruction.pc < pc);
        // A lazy deopt has put the call's exit in the place of its return address.
        let is_exit = |instruction: &&Instruction| {
            matches!(instruction.causes, Some(Caused::Call(RuntimeEntry::Deoptimize)))
        };
        let call =
            self.instructions.get(next).filter(is_exit).unwrap_or(&self.instructions[next.saturating_sub(1)]);
        Entry::of_bill(self.pieces[call.piece].0, self.id, purpose, bill, self.id.is_none())
    }

    /// The call itself. The runtime bills what it does there.
    fn price_of(&self, entry: RuntimeEntry) -> u64 {
        use RuntimeEntry::*;
        match entry {
            Generic(_) if self.id.is_none() => 0,
            Generic(_) => price::GENERIC,
            // Its node has the price, however the x86 gets its result.
            Math(MathFunction::Mod) => 0,
            Math(_) => price::MATH,
            Random => price::RANDOM,
            Deoptimize | StackOverflow | Tick | NotCallable | Allocate | AssertType | CallLeaf => 0,
            GrowElements | GrowProperties | TransitionElements | Migrate | StringFlatten | StringEqual
            | StringFromCharCode | StringConcat | NumberToString | BigIntArithmetic | BigIntCompare => {
                price::LEAF_CALL
            }
        }
    }
}

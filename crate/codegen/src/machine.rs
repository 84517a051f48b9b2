//! The function between instruction selection and encoding: blocks of x86 sequences over virtual registers.

use crate::x86::{Argument, Label, Step};
use crate::{Assertion, PointKind};
use bailout_optimizer::ir::{BlockId, NodeId};
use cranelift_entity::SecondaryMap;
use regalloc2::{Block, Operand, OperandKind, VReg};
use std::ops::Range;

#[derive(Default)]
pub struct Function {
    pub blocks: Vec<MachineBlock>,
    pub sequences: Vec<Sequence>,
    /// Where each node's value comes from.
    pub sources: SecondaryMap<NodeId, Option<Source>>,
    /// The node that each virtual register holds, if it holds one. Only live ranges need it.
    pub values: Vec<(VReg, NodeId)>,
    /// For each virtual register, whether the collector must see what it holds.
    pub holds_tagged: Vec<bool>,
    /// The float64 constants, as instructions address them.
    pub data: Vec<u8>,
    /// The most bytes that one call pushes.
    pub outgoing_size: u32,
    pub assertions: Vec<Assertion>,
}

pub struct MachineBlock {
    pub id: BlockId,
    pub label: Label,
    pub parameters: Vec<VReg>,
    /// The last one jumps or returns.
    pub sequences: Range<usize>,
    /// For the parameters of its successor.
    pub arguments: Vec<VReg>,
    pub predecessors: Vec<Block>,
    pub successors: Vec<Block>,
    pub cold: bool,
}

/// The instructions of one operator. The register allocator takes them for a single instruction,
/// so no value changes its place between the first of them and a jump to a deopt exit.
#[derive(Default)]
pub struct Sequence {
    pub node: Option<NodeId>,
    pub operands: Vec<Operand>,
    pub steps: Vec<Step>,
    /// Rare paths, which go after the function's body.
    pub out_of_line: Vec<Step>,
    /// It only computes its result, and can go if nothing uses that.
    pub removable: bool,
    /// Its first three operands are a result in place of an input, that input, and one that could
    /// as well be overwritten instead.
    pub commutative: bool,
    /// An object that must outlive this sequence, which reaches its contents by a raw address.
    pub keeps_alive: Option<VReg>,
    pub exits: Vec<Exit>,
    /// Stands before the first instruction, if there are exits.
    pub start: Option<Label>,
    /// Stands after the call, if this is a safepoint.
    pub return_address: Option<Label>,
    pub clobbers_everything: bool,
}

#[derive(Clone, Copy)]
pub struct Exit {
    pub kind: PointKind,
    pub label: Label,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Virtual(VReg),
    /// A slot of the frame that never changes, so the value needs no register between its uses.
    Frame(i32),
    /// An immediate.
    Word(Argument),
    Float(u64),
}

impl Sequence {
    pub fn uses(&self) -> impl Iterator<Item = VReg> {
        self.registers(OperandKind::Use).chain(self.keeps_alive)
    }

    pub fn definitions(&self) -> impl Iterator<Item = VReg> {
        self.registers(OperandKind::Def)
    }

    fn registers(&self, kind: OperandKind) -> impl Iterator<Item = VReg> {
        self.operands.iter().filter(move |operand| operand.kind() == kind).map(|operand| operand.vreg())
    }
}

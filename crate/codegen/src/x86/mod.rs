//! x86 instructions whose operands may still wait for the register allocator.

mod encode;
mod mnemonic;

pub use encode::encode;
pub use mnemonic::{Condition, Mnemonic, mnemonics};

use crate::RuntimeEntry;
use bailout_heap::Value;
use bailout_heap::address_space::Address;
use cranelift_entity::entity_impl;
use smallvec::SmallVec;

pub const EAX: Register = Register::General(0);
pub const ECX: Register = Register::General(1);
pub const EDX: Register = Register::General(2);
pub const EBX: Register = Register::General(3);
pub const ESP: Register = Register::General(4);
pub const EBP: Register = Register::General(5);
pub const ESI: Register = Register::General(6);
pub const EDI: Register = Register::General(7);
pub const XMM0: Register = Register::Float(0);
pub const XMM1: Register = Register::Float(1);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label(u32);
entity_impl!(Label, ".L");

#[derive(Clone, Debug)]
pub enum Step {
    Label(Label),
    Instruction(Instruction),
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub mnemonic: Mnemonic,
    pub arguments: SmallVec<[Argument; 2]>,
    /// For the listing.
    pub note: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    General(u8),
    Float(u8),
    /// Whatever the allocator gives this operand of the sequence: a spill slot too, if it allows one.
    Operand(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Register(Register, Width),
    Memory(Memory, Width),
    Immediate(i32),
    /// An immediate that the listing can name.
    Tagged(Value),
    Label(Label),
    Runtime(RuntimeEntry),
    /// How many bytes the spill slots take, as an immediate.
    SpillSize,
    /// The lowest word of the frame, where `esp` points between calls.
    FrameEnd,
}

/// Of a general register or an integer in memory. Float instructions imply their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Byte,
    Half,
    Word,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    pub base: Option<Register>,
    pub index: Option<(Register, u8)>,
    pub displacement: i32,
    /// The heap constant that an absolute address lies in, for the listing.
    pub object: Option<Value>,
}

impl Instruction {
    pub fn new<const N: usize>(mnemonic: Mnemonic, arguments: [Argument; N]) -> Instruction {
        Instruction { mnemonic, arguments: SmallVec::from_slice(&arguments), note: "" }
    }

    pub fn jump_target(&self) -> Option<Label> {
        if let [Argument::Label(label)] = self.arguments[..] { Some(label) } else { None }
    }
}

impl From<Register> for Argument {
    fn from(register: Register) -> Argument {
        Argument::Register(register, Width::Word)
    }
}

impl Argument {
    pub fn absolute(address: Address) -> Argument {
        Argument::Immediate(address as i32).at(0)
    }

    pub fn frame_slot(offset: i32) -> Argument {
        Argument::from(EBP).at(offset)
    }

    /// The memory at an offset from this register or constant, or from this memory's address.
    pub fn at(self, offset: i32) -> Argument {
        let mut memory = match self {
            Argument::Memory(memory, _) => memory,
            Argument::Register(base, _) => Memory { base: Some(base), ..Memory::default() },
            Argument::Immediate(displacement) => Memory { displacement, ..Memory::default() },
            Argument::Tagged(object) => {
                Memory { displacement: object.0 as i32, object: Some(object), ..Memory::default() }
            }
            _ => unreachable!("only a register or a constant is an address"),
        };
        memory.displacement = memory.displacement.wrapping_add(offset);
        Argument::Memory(memory, Width::Word)
    }

    /// A word of the object that this tagged pointer points to. The displacement takes the tag off.
    pub fn field(self, offset: u32) -> Argument {
        self.at(offset as i32 - Value::HEAP_TAG as i32)
    }

    /// This memory, moved by a register or a constant times `scale`.
    pub fn indexed(self, index: Argument, scale: u8) -> Argument {
        match (self, index) {
            (Argument::Memory(memory, width), Argument::Register(base, _))
                if memory.base.is_none() && scale == 1 =>
            {
                Argument::Memory(Memory { base: Some(base), ..memory }, width)
            }
            (Argument::Memory(memory, width), Argument::Register(index, _)) => {
                Argument::Memory(Memory { index: Some((index, scale)), ..memory }, width)
            }
            _ => self.at(index.immediate().expect("an index is no memory").wrapping_mul(scale.into())),
        }
    }

    pub fn sized(self, width: Width) -> Argument {
        match (self, self.immediate(), width) {
            (Argument::Register(register, _), ..) => Argument::Register(register, width),
            (Argument::Memory(memory, _), ..) => Argument::Memory(memory, width),
            (_, Some(number), Width::Byte) => Argument::Immediate((number as i8).into()),
            (_, Some(number), Width::Half) => Argument::Immediate((number as i16).into()),
            _ => self,
        }
    }

    pub fn immediate(self) -> Option<i32> {
        match self {
            Argument::Immediate(number) => Some(number),
            Argument::Tagged(value) => Some(value.0 as i32),
            Argument::Runtime(entry) => Some(entry.address() as i32),
            _ => None,
        }
    }

    /// The tagged constant that this is, or whose field it is.
    pub fn constant(self) -> Option<Value> {
        match self {
            Argument::Tagged(value) => Some(value),
            Argument::Memory(memory, _) => memory.object,
            _ => None,
        }
    }
}

//! The kinds of operand that an instruction can have.

use smallvec::SmallVec;
use std::fmt;

/// The index of an instruction in its function.
pub type Offset = u32;

/// A slot of an interpreter frame. Locals and temporaries count up from 0. The receiver and the
/// parameters, which the caller pushed, count down from -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub i16);

impl Register {
    pub const RECEIVER: Register = Register(-1);

    pub const fn parameter(index: u16) -> Register {
        Register(-2 - index as i16)
    }
}

/// The register that an instruction writes, after it has read all its inputs and only if it does not throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destination(pub Register);

/// `count` registers in a row, from `first` upwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    pub first: Register,
    pub count: u16,
}

impl Registers {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Register> + ExactSizeIterator {
        (0..self.count).map(move |index| Register(self.first.0 + index as i16))
    }
}

/// Where a jump goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub Offset);

/// An index into the function's constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstantIndex(pub u32);

/// An index into the script's functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionIndex(pub u32);

/// A result of `typeof`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum TypeName {
    Undefined,
    Boolean,
    Number,
    String,
    Symbol,
    Object,
    Function,
    BigInt,
}

pub(crate) type Inputs = SmallVec<[Register; 6]>;

/// An operand that means something only in its function or script.
pub(crate) enum Reference {
    Constant(ConstantIndex),
    Function(FunctionIndex),
}

/// An operand's type says whether the instruction reads it, writes it or jumps there.
pub(crate) trait Operand: fmt::Display {
    fn add_inputs(&self, _inputs: &mut Inputs) {}

    fn output(&self) -> Option<Register> {
        None
    }

    fn target(&self) -> Option<Offset> {
        None
    }

    fn reference(&self) -> Option<Reference> {
        None
    }
}

impl Operand for Register {
    fn add_inputs(&self, inputs: &mut Inputs) {
        inputs.push(*self);
    }
}

impl Operand for Registers {
    fn add_inputs(&self, inputs: &mut Inputs) {
        inputs.extend(self.iter());
    }
}

impl Operand for Destination {
    fn output(&self) -> Option<Register> {
        Some(self.0)
    }
}

impl Operand for Target {
    fn target(&self) -> Option<Offset> {
        Some(self.0)
    }
}

impl Operand for ConstantIndex {
    fn reference(&self) -> Option<Reference> {
        Some(Reference::Constant(*self))
    }
}

impl Operand for FunctionIndex {
    fn reference(&self) -> Option<Reference> {
        Some(Reference::Function(*self))
    }
}

impl Operand for TypeName {}
impl Operand for crate::Intrinsic {}
impl Operand for bool {}
impl Operand for u16 {}
impl Operand for u32 {}
impl Operand for i32 {}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            -1 => write!(f, "this"),
            index if index < 0 => write!(f, "a{}", -2 - index),
            index => write!(f, "r{index}"),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Registers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.iter().map(|register| register.to_string()).collect();
        write!(f, "({})", names.join(", "))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "@{}", self.0)
    }
}

impl fmt::Display for ConstantIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", self.0)
    }
}

impl fmt::Display for FunctionIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "function#{}", self.0)
    }
}

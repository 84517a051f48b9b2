//! What the interpreter has seen at each instruction. Feedback only ever widens.

use crate::ids::FunctionId;
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use smallvec::SmallVec;

/// An inline cache remembers this many shapes, and is megamorphic beyond.
pub const MAX_POLYMORPHISM: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Feedback {
    /// The instruction has never run, or is of a kind that gathers nothing.
    None,
    /// Arithmetic, bitwise operators, comparisons, `ToNumber`, `ToString` and `ConvertReceiver`.
    Operands(Seen),
    /// Named and keyed accesses, `GetSuperNamed` (of its start) and `TestPlainArray`.
    Access(AccessFeedback),
    /// Calls, `CreateThis`, `Construct`, and `InstanceOf` (of its constructor).
    Call(CallFeedback),
    /// `CreateArray`: the most general kind that its arrays have come to need, at birth or later.
    ArrayLiteral(ElementsKind),
    /// Any other instruction that can throw or call, and `Catch`, once it has run.
    Reached,
}

bitflags::bitflags! {
    /// The kinds of operand that an operator has met.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Seen: u16 {
        const SMI = 1;
        const HEAP_NUMBER = 1 << 1;
        /// A boolean, null or undefined.
        const ODDBALL = 1 << 2;
        const INTERNALIZED_STRING = 1 << 3;
        const OTHER_STRING = 1 << 4;
        const SYMBOL = 1 << 5;
        const RECEIVER = 1 << 6;
        /// Smi operands gave a result that is no Smi: too large, a fraction, -0 or NaN.
        const WIDE_RESULT = 1 << 7;
        /// A BigInt that fits in 64 bits.
        const BIGINT64 = 1 << 8;
        /// A larger BigInt, as an operand or as the result.
        const LARGE_BIGINT = 1 << 9;
        /// BigInt operands gave no result, as in a division by zero.
        const EXCEPTION = 1 << 10;

        const BIGINTS = Self::BIGINT64.bits() | Self::LARGE_BIGINT.bits();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AccessFeedback {
    /// The receivers' shapes before the access, oldest first. A number counts as a heap number and
    /// every string as a flat one. Empty when megamorphic.
    pub shapes: SmallVec<[Value; MAX_POLYMORPHISM]>,
    pub megamorphic: bool,
    pub key: KeyFeedback,
    /// A load missed the elements, or a store went past their end.
    pub out_of_bounds: bool,
    /// A load found a hole.
    pub hole: bool,
    /// The most general kind that a store has left its array with, if any store changed the kind.
    pub transitioned_to: Option<ElementsKind>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KeyFeedback {
    /// Always this internalized string or symbol.
    Name(Value),
    /// Always an integer that is not negative and fits a Smi, boxed or not.
    Index,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallFeedback {
    pub target: CallTarget,
    /// How often the site has run; it saturates.
    pub count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallTarget {
    /// Always this function object.
    Closure(Value),
    /// Several closures of one function.
    Function(FunctionId),
    Any,
}

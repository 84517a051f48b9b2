//! What the interpreter has seen at each instruction. Feedback widens, except that a cache forgets an
//! array's shape once it meets a more general one, as V8's do.

use crate::ids::FunctionId;
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use smallvec::SmallVec;

/// An inline cache remembers this many shapes, and is megamorphic beyond.
pub const MAX_POLYMORPHISM: usize = 4;

/// Optimized code bets that `new Array(length)` gets a length below this. It is V8's limit on 64-bit machines.
pub const USUAL_LENGTH_LIMIT: u32 = 16_376;

#[derive(Clone, Debug, PartialEq)]
pub enum Feedback {
    /// The instruction has never run, or is of a kind that gathers nothing.
    None,
    /// Arithmetic, bitwise operators, comparisons, `ToNumber`, `ToString` and `ConvertReceiver`.
    Operands(Seen),
    /// Named and keyed accesses, `GetSuperNamed` (of its start), `TestPlainArray` and `AppendEach` (of what is spread).
    Access(AccessFeedback),
    /// Calls, `CreateThis`, `Construct`, and `InstanceOf` (of its constructor).
    Call(CallFeedback),
    /// `CreateArray`: the most general kind that its arrays have come to need, at birth or later.
    ArrayLiteral(ElementsKind),
    /// `ForInPrepare`: whether every object so far has had all its keys in its shape, and has kept that shape.
    Enumeration { by_shape: bool },
    /// Any other instruction that can throw or call, and `Catch`, once it has run.
    Reached,
}

bitflags::bitflags! {
    /// The kinds of operand that an operator has met.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Seen: u16 {
        const SMI = 1;
        const HEAP_NUMBER = 1 << 1;
        const BOOLEAN = 1 << 2;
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
        /// Null or undefined.
        const NULLISH = 1 << 11;

        const ODDBALL = Self::BOOLEAN.bits() | Self::NULLISH.bits();
        const BIGINTS = Self::BIGINT64.bits() | Self::LARGE_BIGINT.bits();
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct AccessFeedback {
    /// The receivers' shapes, and those that a store has given them. A number counts as a heap number
    /// and every string as a flat one. Empty when megamorphic.
    pub shapes: SmallVec<[Value; MAX_POLYMORPHISM]>,
    pub megamorphic: bool,
    pub key: KeyFeedback,
    /// A load missed the elements, or a store went past their end.
    pub out_of_bounds: bool,
    /// A load found a hole.
    pub hole: bool,
    /// A spread has had an item.
    pub has_yielded: bool,
}

impl AccessFeedback {
    pub fn new(key: KeyFeedback, shapes: &[Value]) -> AccessFeedback {
        AccessFeedback {
            shapes: shapes.into(),
            megamorphic: false,
            key,
            out_of_bounds: false,
            hole: false,
            has_yielded: false,
        }
    }
}

/// The kind that an access gives an array of the kind `from`, where it has `seen` arrays of these kinds:
/// the most general one that can be reached without going from holey to packed.
pub fn widest_kind(from: ElementsKind, seen: impl IntoIterator<Item = ElementsKind>) -> ElementsKind {
    let mut kinds: SmallVec<[ElementsKind; MAX_POLYMORPHISM]> = seen.into_iter().collect();
    kinds.sort_unstable();
    kinds.into_iter().fold(from, |widest, kind| if widest.join(kind) == kind { kind } else { widest })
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
    /// It has given `Array` a length that is no small one.
    pub met_unusual_length: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CallTarget {
    /// Always this function object.
    Closure(Value),
    /// Several closures of one function.
    Function(FunctionId),
    /// Always `apply`, of this function object.
    Applied(Value),
    Any,
}

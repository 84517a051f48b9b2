//! What a built-in's row in the runtime's tables tells the optimizer.

use crate::ids::FunctionId;
use crate::number;
use bailout_heap::layout::ElementsKind;
use strum::{Display, VariantArray};

/// A call with more arguments than this is never a leaf call.
pub const MAX_LEAF_ARGUMENTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BuiltinFacts {
    pub id: FunctionId,
    /// For listings and remarks only: `Math.floor`, `Array.prototype.push`.
    pub path: &'static str,
    pub inline: Option<Inline>,
    /// It makes its own receiver under `new`.
    pub is_constructor: bool,
    /// What optimized code bets on before it calls: for the receiver, and then for each argument.
    pub expects: &'static [Expect],
    /// Every call of it so far has been a leaf call: one that neither throws nor calls JavaScript, nor
    /// changes a property, an element or a shape. The runtime declines any other before it has an effect.
    pub is_leaf: bool,
}

/// One more than the largest code point.
pub const CODE_POINT_LIMIT: u32 = 0x11_0000;

/// A guard that V8 puts in front of its own code for a built-in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Anything,
    String,
    Smi,
    SmiOrUndefined,
    NumberOrOddball,
    BigInt,
    CodePoint,
    /// A position inside the receiver, which is a string.
    Position,
}

/// The built-ins that become a few operators instead of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inline {
    /// `f.call(receiver, ...)` becomes a call of `f`.
    FunctionCall,
    /// `f.bind(receiver, ...)` is called, but a call of its result becomes a call of `f`.
    FunctionBind,
    /// `f.apply(receiver, arguments)` becomes a call of `f`, where the arguments are known.
    FunctionApply,
    /// The same for `Reflect.apply(f, receiver, arguments)`.
    ReflectApply,
    /// JavaScript that loops over an array. It is inlined for the shapes that its call site has seen.
    ArrayLoop,
    /// JavaScript that is inlined like a function of the program.
    IteratorNext,
    /// A call of the generator's own function, if it is suspended.
    GeneratorNext,
    /// Where a run of holes ends, for an [`Inline::ArrayLoop`].
    EndOfHoles,
    /// The array that `map` fills. As in V8, it is holey where `map` is inlined.
    MapResult,
    /// A call that never returns.
    Throws,
    /// A bet on a small length, and then the call.
    ArrayConstructor,
    /// A bounds check, and loads of single bytes.
    ViewGet(ElementsKind),
    /// A bounds check, and stores of single bytes.
    ViewSet(ElementsKind),
    /// A store at the end of the array, which may grow.
    ArrayPush,
    /// A load of the last element, and a store of the new length.
    ArrayPop,
    /// A test of the index against both ends, and a load.
    ArrayAt,
    /// A constant, where the first argument's shape is known.
    PrototypeOfArgument,
    /// The same for the receiver.
    PrototypeOfReceiver,
    /// It stays a call. V8 does not look for `then` in an object whose shape is known, so the code makes V8's assumptions.
    PromiseResolve,
    /// It stays a call. V8 builds it in place for ordinary arrays, so the code makes V8's assumption for that.
    SkipsPrototypes,
    /// The same where it copies a whole array.
    ArraySlice,
    /// The constructor of what `map` makes of a plain array, which is none in particular.
    ArraySpecies,
    /// A load of the length, where the getter would be called.
    TypedArrayLength,
    /// A bounds check and a load of one code unit.
    CharCodeAt,
    /// The same, and the string of that unit.
    CharAt,
    /// The string of one code unit.
    FromCharCode,
    Abs,
    Ceil,
    Clz32,
    Floor,
    Fround,
    Imul,
    IsFinite,
    IsInteger,
    IsNaN,
    IsSafeInteger,
    Max,
    Min,
    Random,
    Round,
    Sign,
    Sqrt,
    Trunc,
    /// The arguments are unboxed, and a host function computes the result.
    Math(MathFunction),
}

/// A function of float64s for which x86 has no instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum MathFunction {
    Mod,
    Pow,
    Atan2,
    Sin,
    Cos,
    Tan,
    Atan,
    Exp,
    Log,
}

impl MathFunction {
    pub const fn arity(self) -> usize {
        if matches!(self, Self::Mod | Self::Pow | Self::Atan2) { 2 } else { 1 }
    }

    /// Both tiers compute it here, so their results agree to the bit.
    #[inline]
    pub fn compute(self, first: f64, second: f64) -> f64 {
        match self {
            Self::Mod => number::modulus(first, second),
            Self::Pow => number::power(first, second),
            Self::Atan2 => libm::atan2(first, second),
            Self::Sin => libm::sin(first),
            Self::Cos => libm::cos(first),
            Self::Tan => libm::tan(first),
            Self::Atan => libm::atan(first),
            Self::Exp => number::exp(first),
            Self::Log => libm::log(first),
        }
    }
}

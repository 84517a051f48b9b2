//! Why optimized code gives up, in V8's words.

use strum::{Display, EnumMessage, IntoStaticStr, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumMessage, IntoStaticStr, VariantArray)]
pub enum Reason {
    /// The code expected a small integer, which V8 calls a Smi, and got a fraction, a larger number or no number at all.
    #[strum(serialize = "not a Smi")]
    NotASmi,
    /// The code expected an object, a string or the like, and got a small integer (a Smi).
    #[strum(serialize = "Smi")]
    Smi,
    /// The code expected a number and got something else.
    #[strum(serialize = "not a heap number")]
    NotAHeapNumber,
    /// The code expected a number, or what V8 calls an oddball: a boolean, null or undefined.
    #[strum(serialize = "not a Number or Oddball")]
    NotANumberOrOddball,
    /// The code expected a string.
    #[strum(serialize = "not a String")]
    NotAString,
    /// The code expected a symbol.
    #[strum(serialize = "not a Symbol")]
    NotASymbol,
    /// The code expected a BigInt that fits in 64 bits, and got a larger one.
    #[strum(serialize = "not a BigInt64")]
    NotABigInt64,
    /// The result would be larger than any BigInt may be.
    #[strum(serialize = "BigInt too big")]
    BigIntTooBig,
    /// The code expected an object and got a primitive.
    #[strum(serialize = "not a JavaScript object")]
    NotAJavaScriptObject,
    /// The value is not the kind of thing that this operation had always met.
    #[strum(serialize = "wrong instance type")]
    WrongInstanceType,
    /// The result does not fit in a 32-bit integer, or that of BigInts in 64 bits.
    #[strum(serialize = "overflow")]
    Overflow,
    /// The result is -0, which an integer register cannot hold.
    #[strum(serialize = "minus zero")]
    MinusZero,
    /// The code expected an integer, and the number has a fraction or is too large for its 32 bits.
    #[strum(serialize = "lost precision")]
    LostPrecision,
    /// The float64 has a fraction, is too large for an integer register, or is NaN.
    #[strum(serialize = "lost precision or NaN")]
    LostPrecisionOrNaN,
    /// An integer was divided by zero, which gives Infinity or NaN. For BigInts it throws.
    #[strum(serialize = "division by zero")]
    DivisionByZero,
    /// The object does not have the shape (V8 says map) that the code was compiled for.
    #[strum(serialize = "wrong map")]
    WrongMap,
    /// This call had always gone to one function, and now goes to another.
    #[strum(serialize = "wrong call target")]
    WrongCallTarget,
    /// This call had always gone to closures of one function, and now goes to another function.
    #[strum(serialize = "wrong feedback cell")]
    WrongFeedbackCell,
    /// An access such as `object[key]` had always been given the same key, and now gets another.
    #[strum(serialize = "wrong name")]
    WrongName,
    /// The code relied on meeting one particular value.
    #[strum(serialize = "wrong value")]
    WrongValue,
    /// The array that holds a call's arguments no longer has the length that it was made with.
    #[strum(serialize = "the array length changed")]
    ArrayLengthChanged,
    /// A global variable had always had one value, and is given another.
    #[strum(serialize = "value mismatch")]
    ValueMismatch,
    /// The index is outside the array or string.
    #[strum(serialize = "out of bounds")]
    OutOfBounds,
    /// The array has no element here, or the variable has not been initialized.
    #[strum(serialize = "hole")]
    Hole,
    /// This arithmetic had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for binary operation")]
    UnreachedBinaryOperation,
    /// This operation had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for unary operation")]
    UnreachedUnaryOperation,
    /// This comparison had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for compare operation")]
    UnreachedCompareOperation,
    /// This property access had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for generic named access")]
    UnreachedNamedAccess,
    /// This element access had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for generic keyed access")]
    UnreachedKeyedAccess,
    /// This call had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for call")]
    UnreachedCall,
    /// This `new` had never run, so there was nothing to compile it for.
    #[strum(serialize = "Insufficient type feedback for construct")]
    UnreachedConstruct,
}

impl Reason {
    /// Whether the code was left out for never having run, rather than compiled on a wrong guess.
    pub fn is_missing_feedback(self) -> bool {
        use Reason::*;
        matches!(
            self,
            UnreachedBinaryOperation
                | UnreachedUnaryOperation
                | UnreachedCompareOperation
                | UnreachedNamedAccess
                | UnreachedKeyedAccess
                | UnreachedCall
                | UnreachedConstruct
        )
    }
}

//! The host's entry points that generated code calls, and how it calls each.

use bailout_bytecode::Opcode;
use bailout_heap::address_space::{Address, FIRST_RUNTIME_ENTRY};
use bailout_optimizer::ir::MathFunction;
use std::fmt;
use strum::{EnumMessage, IntoStaticStr, VariantArray};

const SPACING: u32 = 16;

/// Every entry is reached by `call`, so `[esp]` is the return address, and any arguments follow,
/// the first at `[esp+4]`. None preserves the flags.
///
/// A *helper* neither collects nor runs JavaScript. It preserves every register, pops its return
/// address and its arguments, and pushes its one word of result, if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumMessage, IntoStaticStr)]
pub enum RuntimeEntry {
    /// Rebuilds interpreter frames from the deopt table. The return address tells which point.
    Deoptimize, // Never returns. At a lazy point, `eax` is the call's result or `Value::EXCEPTION`.
    /// Throws a RangeError in the caller, because this frame would not fit on the stack.
    StackOverflow, // Never returns. The frame has its callee and argument count; no safepoint.
    /// Lets the runtime collect garbage or stop the program, once the tick budget is used up.
    Tick, // A safepoint. Preserves every register.
    /// Throws a TypeError, because the callee is no function.
    NotCallable, // Called instead of the callee in `edi`, and so returns to that call's safepoint.

    /// Allocates an object when the current span is full.
    Allocate, // Helper: (raw size) -> tagged and uninitialized.
    /// Gives an object a larger backing store.
    GrowElements, // Helper: (array, raw index up to its length) -> its store.
    /// Gives an object a larger array for the fields that do not fit inside it.
    GrowProperties, // Helper: (object, raw capacity).
    /// Converts an array's elements to those of another shape, and gives it that shape.
    TransitionElements, // Helper: (array, shape).
    /// Moves an object from a deprecated shape to its successor.
    Migrate, // Helper: (any heap object) -> raw 1 if it changed the shape, else 0.
    /// Joins the halves of a rope.
    StringFlatten, // Helper: (string) -> flat string.
    /// Compares the characters of two strings.
    StringEqual, // Helper: (string, string) -> raw 1 or 0.
    /// Makes the string of one code unit.
    StringFromCharCode, // Helper: (raw unit, below 65536) -> string.
    /// Joins two strings that are too short for a rope.
    StringConcat, // Helper: (string, string) -> string.
    /// Writes a number out in decimal.
    NumberToString, // Helper: (number) -> string.
    /// Applies an operator to BigInts.
    BigIntArithmetic, // Helper: (BigInt, BigInt, raw opcode) -> BigInt, or 0 where it would throw.
    /// Compares two BigInts.
    BigIntCompare, // Helper: (BigInt, BigInt) -> raw -1, 0 or 1.
    /// Runs a built-in without a frame, unless it could throw or call JavaScript.
    CallLeaf, // Helper: (raw argument count, callee, receiver, arguments) -> its result, or the hole if it declines.
    /// Ends the run unless a value has the type that the optimizer gave it.
    AssertType, // Helper: (raw number of the assertion, the value). A float64 is in `xmm0` instead.

    /// Gives the next number of Math.random.
    Random, // As `Math`, with no input.
    /// Calls the maths library.
    Math(MathFunction), // `xmm0` (and `xmm1`) -> `xmm0`. Preserves every other register.
    /// Performs one bytecode instruction, on any values.
    Generic(Opcode), // A safepoint. `eax` counts the inputs; `ecx` and `edx` are the site. Returns as a JavaScript function does.
}

const PLAIN: [RuntimeEntry; 19] = {
    use RuntimeEntry::*;
    [
        Deoptimize,
        StackOverflow,
        Tick,
        NotCallable,
        Allocate,
        GrowElements,
        GrowProperties,
        TransitionElements,
        Migrate,
        StringFlatten,
        StringEqual,
        StringFromCharCode,
        StringConcat,
        NumberToString,
        BigIntArithmetic,
        BigIntCompare,
        CallLeaf,
        AssertType,
        Random,
    ]
};
const FIRST_MATH: usize = PLAIN.len();
const FIRST_GENERIC: usize = FIRST_MATH + MathFunction::VARIANTS.len();

impl RuntimeEntry {
    /// Its address, which the host tests for first.
    pub const CALL_LEAF: Address = {
        let mut number = 0;
        while !matches!(PLAIN[number], Self::CallLeaf) {
            number += 1;
        }
        FIRST_RUNTIME_ENTRY + number as u32 * SPACING
    };

    #[inline(always)]
    pub fn is_generic(address: Address) -> bool {
        let offset = address.wrapping_sub(FIRST_RUNTIME_ENTRY + FIRST_GENERIC as u32 * SPACING);
        offset < Opcode::VARIANTS.len() as u32 * SPACING && offset.is_multiple_of(SPACING)
    }

    pub fn all() -> impl Iterator<Item = RuntimeEntry> {
        (0..).map_while(Self::numbered)
    }

    #[inline(always)]
    pub fn at(address: Address) -> Option<RuntimeEntry> {
        let offset = address.checked_sub(FIRST_RUNTIME_ENTRY).filter(|offset| offset % SPACING == 0)?;
        Self::numbered((offset / SPACING) as usize)
    }

    pub fn address(self) -> Address {
        let number = match self {
            Self::Math(function) => FIRST_MATH + function as usize,
            Self::Generic(opcode) => FIRST_GENERIC + opcode as usize,
            plain => PLAIN.iter().take_while(|&&entry| entry != plain).count(),
        };
        FIRST_RUNTIME_ENTRY + number as u32 * SPACING
    }

    #[inline(always)]
    fn numbered(number: usize) -> Option<RuntimeEntry> {
        match number {
            0..FIRST_MATH => Some(PLAIN[number]),
            FIRST_MATH..FIRST_GENERIC => Some(Self::Math(MathFunction::VARIANTS[number - FIRST_MATH])),
            _ => Opcode::VARIANTS.get(number - FIRST_GENERIC).copied().map(Self::Generic),
        }
    }
}

/// The name that the listing calls it by.
impl fmt::Display for RuntimeEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Math(function) => write!(f, "Math.{function}"),
            Self::Generic(opcode) => write!(f, "Generic.{opcode}"),
            plain => write!(f, "Runtime.{}", <&str>::from(plain)),
        }
    }
}

//! The operator table. An operator's doc line is what the page shows for it; a comment after it
//! lists its inputs where they are not obvious.

use super::{Class, FieldAccess, FrameInfo, MachineType, Reason, ShapeSet};
use crate::types::Type;
use bailout_bytecode::{Opcode, Register};
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use bailout_speculation::MathFunction;
use smallvec::SmallVec;
use strum::{Display, EnumDiscriminants, EnumMessage, VariantArray};

#[derive(Clone, Debug, PartialEq, Eq, Hash, EnumDiscriminants)]
#[strum_discriminants(name(OpKind), derive(Display, EnumMessage, VariantArray))]
pub enum Op {
    /// An operation on JavaScript values that lowering has yet to turn into machine operations.
    Abstract(Abstract),

    /// A number that has no representation yet.
    NumberConstant(u64),
    /// An object on the heap, known by its address.
    HeapConstant(Value),
    /// A small integer in tagged form: shifted left by one.
    SmiConstant(i32),
    /// A raw 32-bit integer.
    Int32Constant(i32),
    /// A raw 32-bit integer that is read as unsigned.
    Uint32Constant(u32),
    /// A raw float64.
    Float64Constant(u64),
    /// A boolean as a raw 0 or 1.
    BitConstant(bool),

    /// What the interpreter needs to take over one frame.
    FrameState(FrameInfo), // See `StateInputs`.
    /// Part of a frame's values. Neighbouring frame states share the parts that are equal.
    StateValues,
    /// Part of a frame's values, with the machine type that says how to read each one.
    TypedStateValues(SmallVec<[MachineType; 8]>),
    /// Stands in a frame state for a variable that is never read again.
    OptimizedOut,
    /// The contents of an object that was never allocated, for a deopt to build it from.
    VirtualObject(u32, Allocation), // A tree of its words.
    /// Stands in a frame state for an object that was never allocated.
    ObjectReference(u32),

    /// A parameter of a block: its value depends on where control came from.
    Phi,
    /// The receiver or an argument, where the caller pushed it.
    Parameter(Register),
    /// A register of the interpreter frame that this code takes over in the middle of a loop.
    OsrValue(Register),
    /// The function that is running.
    Callee,
    /// The value of new.target, which arrives in a register.
    NewTarget, // Only as the very first node.
    /// The same value under a new name, with the narrower type that a test has proved. It costs no code.
    Refine(Refinement), // The value; then what the proof rests on, which is no real use.
    /// Keeps the frame state in front of a loop, for guards that are moved there.
    LoopEntry, // Gone before code generation.
    /// Counts a function entry or an iteration, and calls the runtime now and then to collect garbage or stop.
    Tick,
    /// Adjusts the tick count without a check, as on entry to an inlined function.
    CountTicks(i32),

    /// Bitwise and.
    Word32And,
    /// Bitwise or.
    Word32Or,
    /// Bitwise exclusive or.
    Word32Xor,
    /// Shifts left by a count from 0 to 31.
    Word32Shl,
    /// Shifts right by a count from 0 to 31, copying the sign bit.
    Word32Sar,
    /// Shifts right by a count from 0 to 31, filling with zeros.
    Word32Shr,
    /// Counts the leading zero bits.
    Word32Clz,
    /// Adds, wrapping around.
    Int32Add,
    /// Subtracts, wrapping around.
    Int32Sub,
    /// Multiplies, keeping the low 32 bits.
    Int32Mul,
    /// Divides, rounding toward zero. Dividing by 0 gives 0, and the minimum by -1 wraps around.
    Int32Div,
    /// The signed remainder, which is 0 for a divisor of 0 or -1.
    Int32Mod,
    /// Divides unsigned integers, rounding down. Dividing by 0 gives 0.
    Uint32Div,
    /// The unsigned remainder, which is 0 for a divisor of 0.
    Uint32Mod,
    /// The smaller of two signed integers.
    Int32Min,
    /// The larger of two signed integers.
    Int32Max,
    /// The absolute value; the minimum stays as it is, which is right when read as unsigned.
    Int32Abs,
    /// Adds, and deoptimizes on overflow.
    CheckedInt32Add,
    /// Subtracts, and deoptimizes on overflow.
    CheckedInt32Sub,
    /// Multiplies, and deoptimizes on overflow, or on -0 if a use can tell it from 0.
    CheckedInt32Mul(Zeros),
    /// Divides, and deoptimizes on a divisor of 0, on overflow, on a remainder, or on -0 if a use can tell.
    CheckedInt32Div(Zeros),
    /// Takes the remainder, and deoptimizes on a divisor of 0, or on -0 if a use can tell.
    CheckedInt32Mod(Zeros),

    /// Adds float64s.
    Float64Add,
    /// Subtracts float64s.
    Float64Sub,
    /// Multiplies float64s.
    Float64Mul,
    /// Divides float64s.
    Float64Div,
    /// Flips the sign bit.
    Float64Neg,
    /// Clears the sign bit.
    Float64Abs,
    /// The square root.
    Float64Sqrt,
    /// Rounds toward minus infinity.
    Float64RoundDown,
    /// Rounds toward plus infinity.
    Float64RoundUp,
    /// Rounds toward zero.
    Float64RoundTruncate,
    /// Rounds to the nearest integer and ties upward, keeping the sign of a zero, as Math.round does.
    Float64Round,
    /// Rounds to the nearest float32.
    Float64Fround,
    /// The smaller float64: NaN if either is, and -0 is below 0.
    Float64Min,
    /// The larger float64: NaN if either is, and 0 is above -0.
    Float64Max,
    /// Makes a NaN quiet, so that it cannot be mistaken for a hole in an array.
    Float64SilenceNaN,
    /// Calls the maths library.
    Float64Call(MathFunction),
    /// The next number of Math.random.
    Float64Random,

    /// Whether two words are equal.
    Word32Equal,
    /// Signed <.
    Int32LessThan,
    /// Signed <=.
    Int32LessThanOrEqual,
    /// Unsigned <.
    Uint32LessThan,
    /// Unsigned <=.
    Uint32LessThanOrEqual,
    /// Whether two float64s are equal; NaN never is.
    Float64Equal,
    /// Float64 <, false for NaN.
    Float64LessThan,
    /// Float64 <=, false for NaN.
    Float64LessThanOrEqual,
    /// Whether two tagged words are the same.
    ReferenceEqual,
    /// Flips a boolean.
    BooleanNot,
    /// Tests what kind of thing a tagged value is.
    ObjectIs(Class),
    /// Whether a value has one of these shapes; a Smi has none.
    CompareMaps(ShapeSet),
    /// Walks a value's prototype chain in search of an object; false for a primitive.
    HasInPrototypeChain, // The value, the prototype.

    /// Untags a Smi by shifting it right.
    ChangeTaggedSignedToInt32,
    /// Tags an integer that is known to fit a Smi, by shifting it left.
    ChangeInt31ToTaggedSigned,
    /// Tags an int32: as a Smi if it fits, else in a new heap number.
    ChangeInt32ToTagged,
    /// Tags a uint32: as a Smi if it fits, else in a new heap number.
    ChangeUint32ToTagged,
    /// Tags a float64: as a Smi if it is one exactly, else in a new heap number.
    ChangeFloat64ToTagged,
    /// Turns a bit into true or false.
    ChangeBitToTagged,
    /// Turns true or false into a bit.
    ChangeTaggedToBit,
    /// Reads a bit as the integer 0 or 1.
    ChangeBitToInt32,
    /// Converts a signed integer to float64.
    ChangeInt32ToFloat64,
    /// Converts an unsigned integer to float64.
    ChangeUint32ToFloat64,
    /// Converts a float64 that is known to be an int32.
    ChangeFloat64ToInt32,
    /// Unboxes a Smi or a heap number.
    ChangeTaggedToFloat64,
    /// Takes a float64 modulo 2^32, as the bitwise operators do.
    TruncateFloat64ToWord32,
    /// Takes a Smi or a heap number modulo 2^32.
    TruncateTaggedToWord32,
    /// Clamps to 0..255 and rounds ties to even, for a Uint8ClampedArray.
    Float64ToUint8Clamped,
    /// Whether a float64 is truthy: neither a zero nor NaN.
    TruncateFloat64ToBit,
    /// Whether any tagged value is truthy.
    TruncateTaggedToBit,
    /// Tags an int32 as a Smi, and deoptimizes if it needs all 32 bits.
    CheckedInt32ToTaggedSigned,
    /// Deoptimizes if a uint32 has its top bit set.
    CheckedUint32ToInt32,
    /// Converts a float64 to int32, and deoptimizes if that changes it.
    CheckedFloat64ToInt32(Zeros),
    /// Converts a float64 to uint32, and deoptimizes if that changes it.
    CheckedFloat64ToUint32,
    /// Unboxes a number as int32, and deoptimizes if it is no number or no int32.
    CheckedTaggedToInt32(Zeros),
    /// Unboxes a number as float64, and deoptimizes on anything else.
    CheckedTaggedToFloat64,
    /// Converts a number, a boolean, null or undefined to float64, and deoptimizes on anything else.
    CheckedNumberOrOddballToFloat64,
    /// Takes a number modulo 2^32, and deoptimizes on anything else.
    CheckedTruncateTaggedToWord32,

    /// Deoptimizes unless the value is of this kind, and passes it on.
    Check(Class),
    /// Deoptimizes unless the value has one of these shapes, and passes it on.
    CheckMaps { shapes: ShapeSet, migrate: bool }, // With `migrate`, first updates a deprecated shape.
    /// Deoptimizes unless the value is one of these very objects, and passes it on.
    CheckValue(ShapeSet, Reason),
    /// Deoptimizes on the hole, and passes any other value on.
    CheckNotHole,
    /// Deoptimizes unless 0 <= index < length, with one unsigned compare, and passes the index on.
    CheckBounds,
    /// Deoptimizes if the condition is true.
    DeoptimizeIf(Reason),
    /// Always deoptimizes.
    Deoptimize(Reason),

    /// Allocates an object by bumping a pointer, and fills in all its words.
    Allocate(Allocation),
    /// Reads a word of an object.
    LoadField(FieldAccess),
    /// Reads a property by the table that all megamorphic loads share, or gives the hole if that lacks it.
    LoadByStubCache, // The object, the name.
    /// Writes a word of an object.
    StoreField(FieldAccess), // The object, the value.
    /// Reads an item of an array's backing store.
    LoadElement(ElementsKind), // The store, the index.
    /// Writes an item of an array's backing store.
    StoreElement(ElementsKind), // The store, the index, the value.
    /// Whether an item of a float64 backing store is the hole.
    ElementIsHole, // The store, the index.
    /// Reads an element of a typed array.
    LoadTypedElement(ElementsKind), // Its data, the index, and the array, only to keep it alive.
    /// Writes an element of a typed array.
    StoreTypedElement(ElementsKind), // Its data, the index, the array likewise, the value.
    /// Gives an object's backing store, after growing it if the index is past its capacity.
    MaybeGrowFastElements, // The object, its store, the index.
    /// Converts an array's elements to a more general kind, if it has the first shape.
    TransitionElementsKind { from: Value, to: Value },
    /// Gives an object a larger array for the fields that do not fit inside it.
    GrowProperties(u32),
    /// Gives a string's characters in one piece, joining a rope's halves if need be.
    StringFlatten,
    /// Reads a UTF-16 code unit of a flat string.
    StringCharCodeAt, // The flat string, the index.
    /// Gives the string of one code unit.
    StringFromCharCode,
    /// Joins two strings: as a rope that points at both, or by copying if the result is short.
    StringConcat, // The result's length, and the two strings.
    /// Writes a number out in decimal.
    NumberToString,
    /// Whether two strings have the same characters.
    StringEqual,

    /// Calls a JavaScript function.
    Call(CallInfo), // The callee, new.target, the receiver, the arguments.
    /// Has the runtime perform one bytecode instruction, on any values.
    Generic(GenericInfo), // The inputs of the instruction at the node's site.
    /// Takes the exception that a call has just reported.
    TakeException,
}

/// Operators that exist only before lowering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumDiscriminants)]
#[strum_discriminants(name(AbstractKind), derive(Display, EnumMessage, VariantArray))]
pub enum Abstract {
    /// Arithmetic on numbers, exactly as JavaScript defines it.
    Number(NumberOp, Hint),
    /// Bets that a value of unknown kind is a Smi. A value known to be a number passes as it is.
    SpeculateSmi,
    /// Bets that a value is a number.
    SpeculateNumber { for_bit_operation: bool },
    /// Bets that a value is a number, a boolean, null or undefined, and converts it to a number.
    SpeculateNumberOrOddball,
    /// Deoptimizes unless the value is an int32, however it is held.
    CheckInt32(Zeros),
    /// Deoptimizes unless the value is a uint32, however it is held.
    CheckUint32,
    /// Whether a value is truthy.
    ToBoolean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumMessage, VariantArray)]
#[strum(prefix = "Number")]
pub enum NumberOp {
    /// Adds two numbers.
    Add,
    /// Subtracts two numbers.
    Subtract,
    /// Multiplies two numbers.
    Multiply,
    /// Divides two numbers.
    Divide,
    /// The remainder, with the sign of the dividend.
    Modulus,
    /// Changes a number's sign.
    Negate,
    /// Bitwise and of two numbers taken as int32.
    BitwiseAnd,
    /// Bitwise or of two numbers taken as int32.
    BitwiseOr,
    /// Bitwise exclusive or of two numbers taken as int32.
    BitwiseXor,
    /// JavaScript's <<, which takes its count modulo 32.
    ShiftLeft,
    /// JavaScript's >>, which takes its count modulo 32.
    ShiftRight,
    /// JavaScript's >>>, whose result is a uint32.
    ShiftRightLogical,
    /// Whether two numbers are equal.
    Equal,
    /// Compares two numbers with <.
    LessThan,
    /// Compares two numbers with <=.
    LessThanOrEqual,
    /// Math.abs.
    Abs,
    /// Math.floor.
    Floor,
    /// Math.ceil.
    Ceil,
    /// Math.round.
    Round,
    /// Math.trunc.
    Trunc,
    /// Math.sqrt.
    Sqrt,
    /// Math.fround.
    Fround,
    /// Math.min of two numbers.
    Min,
    /// Math.max of two numbers.
    Max,
    /// Math.imul.
    Imul,
    /// Math.clz32.
    Clz32,
}

/// What feedback suggests about an operation's inputs and result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// They were all Smis, so lowering may use int32 and deoptimize when that is not enough.
    SignedSmall,
    Number,
}

/// Whether anything can tell -0 from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Zeros {
    Distinguish,
    Identify,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Refinement {
    pub proof: Proof,
    /// What the test proved. The node's own type is this, intersected with its input's.
    pub refining: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Proof {
    /// The refining type holds wherever this node stands, so it must not move.
    Fixed,
    /// The branch that leads here proved it.
    Branch,
    /// A guard among its inputs proved it, so it may follow that guard.
    Guard,
    /// A comparison with the second input proved it; the typer derives the refining type from that.
    Comparison { below: bool, strict: bool, held: bool },
    /// It was found equal to the second input.
    Equality,
}

/// What an `Allocate` makes. Its inputs are the object's tagged words, from the shape on, except
/// that a float64 backing store has float64s after its shape and capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Allocation {
    Object,
    Array,
    Closure,
    Context,
    Elements,
    DoubleElements,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallInfo {
    /// The callee's shared function, if it is known. Otherwise the callee may not even be callable.
    pub shared: Option<Value>,
    /// A handler follows: the call gives `Value::EXCEPTION` instead of unwinding this frame.
    pub catches: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GenericInfo {
    pub opcode: Opcode,
    /// As for a call.
    pub catches: bool,
    /// With these inputs it runs no JavaScript and changes no object, though it may still throw.
    pub harmless: bool,
}

impl Op {
    pub fn refine(proof: Proof, refining: Type) -> Op {
        Op::Refine(Refinement { proof, refining })
    }

    pub fn number(op: NumberOp, hint: Hint) -> Op {
        Op::Abstract(Abstract::Number(op, hint))
    }

    pub fn is_constant(&self) -> bool {
        use OpKind::*;
        matches!(
            self.into(),
            NumberConstant
                | HeapConstant
                | SmiConstant
                | Int32Constant
                | Uint32Constant
                | Float64Constant
                | BitConstant
        )
    }

    /// Whether the node is a frame state or a part of one.
    pub fn is_state(&self) -> bool {
        use OpKind::*;
        matches!(
            self.into(),
            FrameState | StateValues | TypedStateValues | OptimizedOut | VirtualObject | ObjectReference
        )
    }

    pub fn is_floating(&self) -> bool {
        self.is_constant() || self.is_state()
    }

    /// Whether its value is its first input's. After lowering, the two then have the same bits.
    pub fn passes_input_through(&self) -> bool {
        use AbstractKind::{SpeculateNumber, SpeculateSmi};
        use OpKind::*;
        match self {
            Op::Abstract(op) => matches!(op.into(), SpeculateSmi | SpeculateNumber),
            op => matches!(op.into(), Refine | Check | CheckMaps | CheckValue | CheckNotHole | CheckBounds),
        }
    }
}

//! The operator table: all that the optimizer knows about each operator, in one entry.
//!
//! ```text
//! /// What the page shows for it.
//! Name[parameter: Type](input: representation) ..(list: representation) -> representation, effects,
//!     renames: input,    its value is this input's, and after lowering so are its bits
//!     type: rule,        its result's type; without a rule, whatever its representation can hold
//!     needless: rule,    when it does nothing but pass its first input on
//!     proves: rule;      what each outcome of a test says about its first input
//! ```
//!
//! Only the name and the effects are required. In a rule, an input's name stands for its type.
//! Each family becomes an enum with a field for each name, which is how passes take a node apart.

use super::declare::{clause, operators};
use super::effects::{calls, check, checked, fixed, pinned, pure, reads, writes};
use super::parameters::*;
use super::{Class, Effects, FieldAccess, FrameInfo, Inputs, MachineTypes, Named, NodeId, NumberOp};
use super::{Reason, Region, Representation, ShapeSet, Writes};
use crate::types::rules::{self, Proved, Typing};
use crate::types::{Kinds, Type};
use Representation::{Bit, Float64, Int32, Pointer, Smi, Tagged, Uint32, Word32};
use bailout_bytecode::{Opcode, Register};
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;

/// An input that is taken however it is held, or whose representation lowering has yet to choose.
const ANY: Representation = Representation::None;

operators! {
    rules see typing;

    /// Operations on JavaScript values, which lowering turns into the others.
    Abstract: AbstractOp {
        /// Arithmetic on numbers, exactly as JavaScript defines it.
        Number[op: NumberOp, hint: Hint] ..(operands: ANY), pure(),
            type: typing.number(op, &operands);
        /// Bets that a value of unknown kind is a Smi. A value known to be a number passes as it is.
        SpeculateSmi(value: ANY), check(),
            renames: value,
            // Until the bet is settled it may yet turn out to be no check at all, so it promises no range.
            type: value.intersect(Type::NUMBER);
        /// Bets that a value is a number.
        SpeculateNumber[for_bit_operation: bool](value: ANY), check(),
            renames: value,
            type: value.intersect(Type::NUMBER),
            needless: value.is(Type::NUMBER);
        /// Bets that a value is a number, a boolean, null or undefined, and converts it to a number.
        SpeculateNumberOrOddball(value: ANY), check(),
            type: rules::to_number(*value),
            needless: value.is(Type::NUMBER);
        /// Deoptimizes unless the value is an int32, however it is held.
        CheckInt32[zeros: Zeros](value: ANY), check(),
            type: value.zeros_identified().intersect(Type::SIGNED32),
            needless: value.is(Type::SIGNED32);
        /// Deoptimizes unless the value is a uint32, however it is held.
        CheckUint32(value: ANY), check(),
            type: value.intersect(Type::UNSIGNED32),
            needless: value.is(Type::UNSIGNED32);
        /// Whether a value is truthy.
        ToBoolean(value: ANY), pure(),
            type: Type::boolean(!value.truthy_part().is_none(), !value.falsy_part().is_none()),
            needless: value.is(Type::BOOLEAN),
            proves: Proved::either(Type::ANY.truthy_part(), Type::ANY.falsy_part());
    }

    /// Constants, which are in no block. Each gets its type when it is made.
    Constant: ConstantOp {
        /// A number that has no representation yet.
        NumberConstant[bits: u64], pure();
        /// An object on the heap, known by its address.
        HeapConstant[object: Value] -> Tagged, pure();
        /// A small integer in tagged form: shifted left by one.
        SmiConstant[integer: i32] -> Smi, pure();
        /// A raw 32-bit integer.
        Int32Constant[integer: i32] -> Int32, pure();
        /// A raw 32-bit integer that is read as unsigned.
        Uint32Constant[integer: u32] -> Uint32, pure();
        /// A raw float64.
        Float64Constant[bits: u64] -> Float64, pure();
        /// A boolean as a raw 0 or 1.
        BitConstant[bit: bool] -> Bit, pure();
    }

    /// Frame states and their parts, which are in no block either.
    State: StateOp {
        /// What the interpreter needs to take over one frame.
        FrameState[info: FrameInfo](values: ANY, parent: ANY, objects: ANY), pure();
        /// Part of a frame's values. Neighbouring frame states share the parts that are equal.
        StateValues ..(values: ANY), pure();
        /// Part of a frame's values, with the machine type that says how to read each one.
        TypedStateValues[types: MachineTypes] ..(values: ANY), pure();
        /// Stands for a variable that is never read again, or for a new object's word that a store fills in.
        OptimizedOut, pure();
        /// The contents of an object that was never allocated, for a deopt to build it from.
        VirtualObject[info: VirtualInfo](words: ANY), pure();
        /// Stands in a frame state for an object that was never allocated.
        ObjectReference[id: u32], pure();
    }

    /// Where values come from, and what keeps count of the run.
    Frame: FrameOp {
        /// A parameter of a block: its value depends on where control came from.
        Phi, pinned();
        /// The receiver or an argument, where the caller pushed it.
        Parameter[register: Register] -> Tagged, pinned(),
            // A derived constructor is called with the hole for its receiver.
            type: if register == Register::RECEIVER { Type::ANY } else { Type::VALUE };
        /// A register of the interpreter frame that this code takes over in the middle of a loop.
        OsrValue[register: Register] -> Tagged, pinned();
        /// The function that is running.
        Callee -> Tagged, pinned(), type: Type::of(Kinds::FUNCTION);
        /// The value of new.target, or the coroutine to resume, which arrives in a register.
        NewTarget -> Tagged, pinned(), type: Type::of(Kinds::RECEIVER | Kinds::UNDEFINED | Kinds::INTERNAL);
        /// The same value under a new name, with the narrower type that a test has proved. It costs no code.
        Refine[refinement: Refinement](value: ANY) ..(grounds: ANY),
            if refinement.proof == Proof::Guard { pure() } else { pinned() },
            renames: value,
            type: typing.refining(refinement, *value, grounds.first().map(|bound| **bound)).intersect(*value),
            needless: refinement.proof == Proof::Guard && !value.op().effects().guards;
        /// Keeps the frame state in front of a loop, for guards that are moved there.
        LoopEntry, fixed();
        /// Stands for a check that costs no code because the guards that compute its value already ensure it.
        KeepGuards(value: ANY), fixed();
        /// Ends the run unless the value is of this type. Only there when types are being checked.
        AssertType[ty: Type](value: ANY), fixed();
        /// Counts a function entry or an iteration, and calls the runtime now and then to collect garbage or stop.
        Tick, fixed().pausing();
        /// Adjusts the tick count without a check, as on entry to an inlined function.
        CountTicks[count: i32], fixed();
    }

    /// Arithmetic on 32-bit words.
    Integer: IntegerOp {
        /// Bitwise and.
        Word32And(left: Word32, right: Word32) -> Word32, pure();
        /// Bitwise or.
        Word32Or(left: Word32, right: Word32) -> Word32, pure();
        /// Bitwise exclusive or.
        Word32Xor(left: Word32, right: Word32) -> Word32, pure();
        /// Shifts left by a count from 0 to 31.
        Word32Shl(value: Word32, count: Word32) -> Word32, pure();
        /// Shifts right by a count from 0 to 31, copying the sign bit.
        Word32Sar(value: Word32, count: Word32) -> Word32, pure();
        /// Shifts right by a count from 0 to 31, filling with zeros.
        Word32Shr(value: Word32, count: Word32) -> Word32, pure(), type: Type::UNSIGNED32;
        /// Counts the leading zero bits.
        Word32Clz(value: Word32) -> Word32, pure();
        /// Adds, wrapping around.
        Int32Add(left: Word32, right: Word32) -> Word32, pure();
        /// Subtracts, wrapping around.
        Int32Sub(left: Word32, right: Word32) -> Word32, pure();
        /// Multiplies, keeping the low 32 bits.
        Int32Mul(left: Word32, right: Word32) -> Word32, pure();
        /// Divides, rounding toward zero. Dividing by 0 gives 0, and the minimum by -1 wraps around.
        Int32Div(left: Int32, right: Int32) -> Word32, pure();
        /// The signed remainder, which is 0 for a divisor of 0 or -1.
        Int32Mod(left: Int32, right: Int32) -> Word32, pure();
        /// Divides unsigned integers, rounding down. Dividing by 0 gives 0.
        Uint32Div(left: Uint32, right: Uint32) -> Word32, pure(), type: Type::UNSIGNED32;
        /// The unsigned remainder, which is 0 for a divisor of 0.
        Uint32Mod(left: Uint32, right: Uint32) -> Word32, pure(), type: Type::UNSIGNED32;
        /// The smaller of two signed integers.
        Int32Min(left: Int32, right: Int32) -> Word32, pure();
        /// The larger of two signed integers.
        Int32Max(left: Int32, right: Int32) -> Word32, pure();
        /// The absolute value; the minimum stays as it is, which is right when read as unsigned.
        Int32Abs(value: Int32) -> Word32, pure(), type: Type::UNSIGNED32;
        /// Adds, and deoptimizes on overflow.
        CheckedInt32Add(left: Int32, right: Int32) -> Int32, checked();
        /// Subtracts, and deoptimizes on overflow.
        CheckedInt32Sub(left: Int32, right: Int32) -> Int32, checked();
        /// Multiplies, and deoptimizes on overflow, or on -0 if a use can tell it from 0.
        CheckedInt32Mul[zeros: Zeros](left: Int32, right: Int32) -> Int32, checked();
        /// Divides, and deoptimizes on a divisor of 0, on overflow, on a remainder, or on -0 if a use can tell.
        CheckedInt32Div[zeros: Zeros](left: Int32, right: Int32) -> Int32, checked();
        /// Takes the remainder, and deoptimizes on a divisor of 0, or on -0 if a use can tell.
        CheckedInt32Mod[zeros: Zeros](left: Int32, right: Int32) -> Int32, checked();
    }

    /// Arithmetic on float64s.
    Float: FloatOp {
        /// Adds float64s.
        Float64Add(left: Float64, right: Float64) -> Float64, pure();
        /// Subtracts float64s.
        Float64Sub(left: Float64, right: Float64) -> Float64, pure();
        /// Multiplies float64s.
        Float64Mul(left: Float64, right: Float64) -> Float64, pure();
        /// Divides float64s.
        Float64Div(left: Float64, right: Float64) -> Float64, pure();
        /// Flips the sign bit.
        Float64Neg(value: Float64) -> Float64, pure();
        /// Clears the sign bit.
        Float64Abs(value: Float64) -> Float64, pure();
        /// The square root.
        Float64Sqrt(value: Float64) -> Float64, pure();
        /// Rounds toward minus infinity.
        Float64RoundDown(value: Float64) -> Float64, pure();
        /// Rounds toward plus infinity.
        Float64RoundUp(value: Float64) -> Float64, pure();
        /// Rounds toward zero.
        Float64RoundTruncate(value: Float64) -> Float64, pure();
        /// Rounds to the nearest integer and ties upward, keeping the sign of a zero, as Math.round does.
        Float64Round(value: Float64) -> Float64, pure();
        /// Rounds to the nearest float32.
        Float64Fround(value: Float64) -> Float64, pure();
        /// The smaller float64: NaN if either is, and -0 is below 0.
        Float64Min(left: Float64, right: Float64) -> Float64, pure();
        /// The larger float64: NaN if either is, and 0 is above -0.
        Float64Max(left: Float64, right: Float64) -> Float64, pure();
        /// Makes a NaN quiet, so that it cannot be mistaken for a hole in an array.
        Float64SilenceNaN(value: Float64) -> Float64, pure();
        /// Calls the maths library.
        Float64Call[function: MathFunction] ..(operands: Float64) -> Float64, pure();
        /// The next number of Math.random.
        Float64Random -> Float64, fixed(), type: typing.blurred(Type::bounded(Kinds::RANGED, 0.0, 1.0));
    }

    /// Whatever gives a bit.
    Test: TestOp {
        /// Whether two words are equal.
        Word32Equal(left: Word32, right: Word32) -> Bit, pure();
        /// Signed <.
        Int32LessThan(left: Int32, right: Int32) -> Bit, pure();
        /// Signed <=.
        Int32LessThanOrEqual(left: Int32, right: Int32) -> Bit, pure();
        /// Unsigned <.
        Uint32LessThan(left: Uint32, right: Uint32) -> Bit, pure();
        /// Unsigned <=.
        Uint32LessThanOrEqual(left: Uint32, right: Uint32) -> Bit, pure();
        /// Whether two float64s are equal; NaN never is.
        Float64Equal(left: Float64, right: Float64) -> Bit, pure();
        /// Float64 <, false for NaN.
        Float64LessThan(left: Float64, right: Float64) -> Bit, pure();
        /// Float64 <=, false for NaN.
        Float64LessThanOrEqual(left: Float64, right: Float64) -> Bit, pure();
        /// Whether two tagged words are the same.
        ReferenceEqual(left: Tagged, right: Tagged) -> Bit, pure(),
            type: rules::identity_test(left, right),
            proves: right.as_oddball().map(|_| Proved::whether(*right)).unwrap_or_default();
        /// Flips a boolean.
        BooleanNot(value: Bit) -> Bit, pure(),
            type: Type::boolean(value.maybe(Kinds::FALSE), value.maybe(Kinds::TRUE));
        /// Tests what kind of thing a tagged value is.
        ObjectIs[class: Class](value: Tagged) -> Bit, pure(),
            type: rules::class_test(class, *value),
            proves: rules::proved_by_class(class);
        /// Whether a value has one of these shapes; a Smi has none.
        CompareMaps[shapes: ShapeSet](value: Tagged) -> Bit, reads(Region::Shape),
            type: Type::boolean(value.maybe(Kinds::RECEIVER), true);
        /// Walks a value's prototype chain in search of an object; false for a primitive.
        HasInPrototypeChain(value: Tagged, prototype: Tagged) -> Bit, reads(Region::Shape),
            type: Type::boolean(value.maybe(Kinds::RECEIVER), true);
        /// Turns true or false into a bit.
        ChangeTaggedToBit(value: Tagged) -> Bit, pure();
        /// Whether a float64 is truthy: neither a zero nor NaN.
        TruncateFloat64ToBit(value: Float64) -> Bit, pure();
        /// Whether any tagged value is truthy.
        TruncateTaggedToBit(value: Tagged) -> Bit, pure();
        /// Whether an item of a float64 backing store is the hole.
        ElementIsHole(elements: Tagged, index: Int32) -> Bit, reads(Region::Elements);
        /// Whether two strings have the same characters.
        StringEqual(left: Tagged, right: Tagged) -> Bit, pure();
        /// Whether two BigInts have the same value.
        BigIntEqual(left: Tagged, right: Tagged) -> Bit, pure();
        /// BigInt <.
        BigIntLessThan(left: Tagged, right: Tagged) -> Bit, pure();
    }

    /// Changes of representation.
    Conversion: ConversionOp {
        /// Untags a Smi by shifting it right.
        ChangeTaggedSignedToInt32(value: Smi) -> Int32, pure();
        /// Tags an integer that is known to fit a Smi, by shifting it left.
        ChangeInt31ToTaggedSigned(value: Int32) -> Smi, pure();
        /// Tags an int32: as a Smi if it fits, else in a new heap number.
        ChangeInt32ToTagged(value: Int32) -> Tagged, pure();
        /// Tags a uint32: as a Smi if it fits, else in a new heap number.
        ChangeUint32ToTagged(value: Uint32) -> Tagged, pure();
        /// Tags a float64: as a Smi if it is one exactly, else in a new heap number.
        ChangeFloat64ToTagged(value: Float64) -> Tagged, pure();
        /// Turns a bit into true or false.
        ChangeBitToTagged(value: Bit) -> Tagged, pure();
        /// Reads a bit as the integer 0 or 1.
        ChangeBitToInt32(value: Bit) -> Int32, pure();
        /// Converts a signed integer to float64.
        ChangeInt32ToFloat64(value: Int32) -> Float64, pure();
        /// Converts an unsigned integer to float64.
        ChangeUint32ToFloat64(value: Uint32) -> Float64, pure();
        /// Converts a float64 that is known to be an int32.
        ChangeFloat64ToInt32(value: Float64) -> Int32, pure();
        /// Unboxes a Smi or a heap number.
        ChangeTaggedToFloat64(value: Tagged) -> Float64, pure();
        /// Takes a float64 modulo 2^32, as the bitwise operators do.
        TruncateFloat64ToWord32(value: Float64) -> Word32, pure();
        /// Takes a Smi or a heap number modulo 2^32.
        TruncateTaggedToWord32(value: Tagged) -> Word32, pure();
        /// Clamps to 0..255 and rounds ties to even, for a Uint8ClampedArray.
        Float64ToUint8Clamped(value: Float64) -> Int32, pure(),
            type: rules::element(ElementsKind::Uint8Clamped);
        /// Clamps an integer to 0..255, for a Uint8ClampedArray.
        Int32ToUint8Clamped(value: Int32) -> Int32, pure(), type: rules::element(ElementsKind::Uint8Clamped);
        /// Tags an int32 as a Smi, and deoptimizes if it needs all 32 bits.
        CheckedInt32ToTaggedSigned(value: Int32) -> Smi, check();
        /// Deoptimizes if a uint32 has its top bit set.
        CheckedUint32ToInt32(value: Uint32) -> Int32, check();
        /// Converts a float64 to int32, and deoptimizes if that changes it.
        CheckedFloat64ToInt32[zeros: Zeros](value: Float64) -> Int32, check();
        /// Converts a float64 to uint32, and deoptimizes if that changes it.
        CheckedFloat64ToUint32(value: Float64) -> Uint32, check();
        /// Unboxes a number as int32, and deoptimizes if it is no number or no int32.
        CheckedTaggedToInt32[zeros: Zeros](value: Tagged) -> Int32, check();
        /// Unboxes a number as float64, and deoptimizes on anything else.
        CheckedTaggedToFloat64(value: Tagged) -> Float64, check();
        /// Converts a number, a boolean, null or undefined to float64, and deoptimizes on anything else.
        CheckedNumberOrOddballToFloat64(value: Tagged) -> Float64, check();
        /// Takes a number modulo 2^32, and deoptimizes on anything else.
        CheckedTruncateTaggedToWord32(value: Tagged) -> Word32, check();
    }

    /// Operators that compute nothing, and deoptimize if a bet is lost.
    Guard: GuardOp {
        /// Deoptimizes unless the value is of this kind, and passes it on.
        Check[class: Class](value: Tagged) -> if class == Class::Smi { Smi } else { Tagged }, check(),
            renames: value,
            type: value.intersect(class.ty()),
            needless: class.is_certain_for(*value);
        /// Deoptimizes unless the value has one of these shapes, and passes it on.
        CheckMaps[shapes: ShapeSet, purpose: MapCheck](value: Tagged) -> Tagged,
            // Migration changes an object's shape, but no code can have relied on the deprecated one.
            check().reading(Region::Shape),
            renames: value,
            type: Type::RECEIVER.with_shapes(Some(shapes)).intersect(*value);
        /// Deoptimizes unless the value is one of these very objects, and passes it on.
        CheckValue[accepted: ShapeSet, reason: Reason](value: Tagged) -> Tagged, check(),
            renames: value,
            type: value.without(Kinds::NUMBER),
            needless: value.heap_constant().is_some_and(|constant| accepted.contains(constant));
        /// Deoptimizes on the hole, and passes any other value on.
        CheckNotHole(value: Tagged) -> Tagged, check(),
            renames: value,
            type: value.without(Kinds::HOLE),
            needless: !value.maybe(Kinds::HOLE);
        /// Deoptimizes unless 0 <= index < length, with one unsigned compare, and passes the index on.
        CheckBounds(index: Int32, length: Int32) -> Int32, check(),
            renames: index,
            type: typing.blurred(index.intersect(Type::bounded(Kinds::INTEGER, 0.0, length.max() - 1.0)));
        /// Deoptimizes if the condition is true.
        DeoptimizeIf[reason: Reason](condition: Bit), fixed().guarding(),
            needless: condition.as_boolean() == Some(false);
        /// Always deoptimizes.
        Deoptimize[reason: Reason], fixed().guarding();
    }

    /// Plain loads and stores, whose values load elimination and escape analysis follow.
    Slot: SlotOp {
        /// Reads a word of an object, or the number in a field's box.
        LoadField[access: FieldAccess](object: Tagged) -> access.representation, reads(access.region),
            type: access.ty;
        /// Writes a word of an object, or the number in a field's box.
        StoreField[access: FieldAccess](object: Tagged, value: access.representation),
            writes(&[access.region]);
        /// Reads an item of an array's backing store.
        LoadElement[kind: ElementsKind](elements: Tagged, index: Int32) -> Representation::of_element(kind),
            reads(Region::Elements),
            type: typing.blurred(rules::element(kind));
        /// Writes an item of an array's backing store.
        StoreElement[kind: ElementsKind]
            (elements: Tagged, index: Int32, value: Representation::of_element(kind)),
            writes(&[Region::Elements]);
    }

    /// The rest of what makes, reads or changes objects.
    Memory: MemoryOp {
        /// Allocates an object by bumping a pointer, and fills in all its words.
        Allocate[allocation: Allocation]
            (shape: Tagged, second_word: Tagged) ..(contents: allocation.contents()) -> Tagged, pinned(),
            type: Type::of(allocation.kinds()).with_shapes(shape.heap_constant().map(ShapeSet::one));
        /// Reads a property by the table that all megamorphic loads share, or gives the hole if that lacks it.
        LoadByStubCache(object: Tagged, name: Tagged) -> Tagged,
            // It may read any property, so it stays between the stores around it.
            pinned().reading(Region::Shape),
            type: Type::VALUE.or(Kinds::HOLE);
        /// Reads an element of a typed array.
        LoadTypedElement[kind: ElementsKind](data: Pointer, index: Int32, array: Tagged)
            -> Representation::of_element(kind), reads(Region::TypedElements),
            type: typing.blurred(rules::element(kind));
        /// Writes an element of a typed array.
        StoreTypedElement[kind: ElementsKind]
            (data: Pointer, index: Int32, array: Tagged, value: Representation::stored_in_typed_array(kind)),
            writes(&[Region::TypedElements]);
        /// Gives an object's backing store, after growing it if the index is past its capacity.
        MaybeGrowFastElements(object: Tagged, elements: Tagged, index: Int32) -> Tagged,
            writes(&[Region::ElementsPointer]),
            type: Type::INTERNAL;
        /// Converts an array's elements to a more general kind, if it has the first shape.
        TransitionElementsKind[transition: Transition](array: Tagged),
            writes(&[Region::Shape, Region::ElementsPointer]);
        /// Gives an object a larger array for the fields that do not fit inside it.
        GrowProperties[capacity: u32](object: Tagged), writes(&[Region::PropertyArray]);
    }

    /// Making and reading strings.
    String: StringOp {
        /// Gives a string's characters in one piece, joining a rope's halves if need be.
        StringFlatten(string: Tagged) -> Tagged, pure(), type: Type::STRING;
        /// Reads a UTF-16 code unit of a flat string.
        StringCharCodeAt(flat: Tagged, index: Int32) -> Int32, pure(),
            type: typing.blurred(Type::integers(0.0, u16::MAX.into()));
        /// Gives the string of one code unit.
        StringFromCharCode(unit: Word32) -> Tagged, pure(), type: Type::STRING;
        /// Joins two strings: as a rope that points at both, or by copying if the result is short.
        StringConcat(length: Smi, left: Tagged, right: Tagged) -> Tagged, pure(), type: Type::STRING;
        /// Writes a number out in decimal.
        NumberToString(number: Tagged) -> Tagged, pure(), type: Type::STRING;
    }

    /// Arithmetic on BigInts. Each result is a new object.
    BigInt: BigIntOp {
        /// Arithmetic on BigInts of any size, by a helper. Deoptimizes where that would throw.
        CheckedBigInt[operator: Opcode](left: Tagged, right: Tagged) -> Tagged, check(), type: Type::of(Kinds::BIGINT);
        /// Arithmetic on BigInts that fit in 64 bits. Deoptimizes unless the result does too.
        CheckedBigInt64[operator: Opcode](left: Tagged, right: Tagged) -> Tagged, check(), type: Type::of(Kinds::BIGINT64);
    }

    /// Leaving this code for a while.
    Call: CallOp {
        /// Calls a JavaScript function.
        Call[info: CallInfo](callee: Tagged, new_target: Tagged, receiver: Tagged) ..(arguments: Tagged)
            -> Tagged, calls(Writes::Everything, info.catches),
            type: rules::or_exception(Type::VALUE, info.catches);
        /// Calls a built-in that will neither throw nor call JavaScript, and deoptimizes if these arguments would make it.
        CallLeaf(callee: Tagged, receiver: Tagged) ..(arguments: Tagged) -> Tagged, fixed().guarding(),
            type: Type::VALUE;
        /// Has the runtime perform one bytecode instruction, on any values.
        Generic[info: GenericInfo] ..(inputs: Tagged) -> Tagged,
            calls(if info.harmless { Writes::Nothing } else { Writes::Everything }, info.catches),
            type: rules::or_exception(rules::generic(info.opcode, &inputs), info.catches);
        /// Takes the exception that a call has just reported.
        TakeException -> Tagged, fixed(), type: Type::VALUE;
    }
}

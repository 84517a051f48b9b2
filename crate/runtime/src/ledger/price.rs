//! The price table: what V8 pays for all that Bailout does not count as x86, in instructions.
//!
//! A price is a time on Node 20, divided by the time of one instruction of optimized code.
//! `cargo xtask prices` measures those that have a probe in `bench/prices.mjs`; the others are set by their like.

use bailout_bytecode::{Intrinsic, Opcode};

// The interpreter.
/// A bytecode that only moves a value or jumps.
pub const PLAIN_BYTECODE: u64 = 8;
/// One that computes, or reads or writes through an inline cache.
pub const BYTECODE: u64 = 25;
/// A call, with the callee's frame and its return.
pub const INTERPRETED_CALL: u64 = 80;
/// A bytecode of a built-in that Bailout wrote in JavaScript. In V8 that is machine code from the start.
pub const BUILTIN_BYTECODE: u64 = 3;

// Tiering. V8 optimizes on another thread, so only what the program waits for is priced.
pub const COMPILATION: u64 = 150_000;
pub const COMPILED_BYTECODE: u64 = 400;
pub const DEOPT: u64 = 60_000;

// Memory.
/// Collecting an object that x86 has made, and each 8 bytes of it.
pub const OBJECT: u64 = 10;
pub const COLLECTED_EIGHT_BYTES: u64 = 4;
/// And telling the collector, if it is stored in an object or a variable that is older.
pub const KEPT_OBJECT: u64 = 40;
/// Making and collecting an object outside of x86, and each 8 bytes of it.
pub const OBJECT_BY_RUNTIME: u64 = 40;
pub const EIGHT_BYTES: u64 = 10;

// Properties and elements.
/// A call from optimized code to the routine for one bytecode.
pub const GENERIC: u64 = 35;
/// Finding a property by the table that all megamorphic sites share.
pub const MEGAMORPHIC_LOAD: u64 = 40;
/// The same where x86 has found it there by itself, besides the instructions that are counted.
pub const MEGAMORPHIC_HIT: u64 = 25;
/// And where the name is computed.
pub const KEYED_HIT: u64 = 90;
pub const MEGAMORPHIC_STORE: u64 = 70;
/// An inline cache meets a new shape.
pub const CACHE_MISS: u64 = 2_500;
pub const NEW_SHAPE: u64 = 3_000;
pub const DICTIONARY_ACCESS: u64 = 45;
/// For each property of an object that becomes a dictionary, or whose keys are listed as one.
pub const DICTIONARY_ENTRY: u64 = 400;
pub const SPARSE_LOAD: u64 = 200;
pub const SPARSE_STORE: u64 = 500;
/// An access that a proxy passes on, besides its trap.
pub const PROXY_ACCESS: u64 = 200;
/// An index that is negative or a fraction, and so is looked up as a name.
pub const INDEX_AS_NAME: u64 = 1_000;
/// A gap that has to be looked for on the prototypes.
pub const HOLE: u64 = 150;
/// Giving an array another kind of elements.
pub const WIDENING: u64 = 300;
/// A property that a spread or `Object.assign` adds to an object of another shape.
pub const COPIED_PROPERTY: u64 = 100;

// Built-ins.
pub const LEAF_CALL: u64 = 15;
pub const BUILTIN_CALL: u64 = 40;
/// Finding out what class of array a method should make.
pub const SPECIES: u64 = 40;
/// A turn of a built-in's loop that works on any value.
pub const STEP: u64 = 50;
/// An element or a character in a quick pass over many.
pub const ELEMENT: u64 = 1;
/// An element that `indexOf` or `includes` compares.
pub const SEARCHED_ELEMENT: u64 = 8;
/// Finding a key in a `Map` or a `Set`.
pub const HASH_LOOKUP: u64 = 130;
pub const REGEXP_STEP: u64 = 15;
/// `new RegExp`, for a pattern that has been compiled before.
pub const NEW_REGEXP: u64 = 800;
pub const NUMBER_TO_STRING: u64 = 1_200;
/// `Math.sin`, `Math.pow` and their like.
pub const MATH: u64 = 220;
/// `%` on doubles. V8 always calls the maths library for it.
pub const FLOAT_REMAINDER: u64 = 110;
pub const RANDOM: u64 = 90;
/// Queueing and running a promise's reaction.
pub const JOB: u64 = 300;

/// `eval` or `Function` compiles a text, and each character of that.
pub const GENERATED_CODE: u64 = 100_000;
pub const GENERATED_CHARACTER: u64 = 500;

// Exceptions.
pub const THROW: u64 = 15_000;
/// An `Error` and its stack trace.
pub const NEW_ERROR: u64 = 35_000;

/// The whole price of an allocation outside of x86.
pub fn of_allocation(objects: u64, bytes: u64) -> u64 {
    objects * OBJECT_BY_RUNTIME + bytes / 8 * EIGHT_BYTES
}

pub fn of_bytecode(opcode: Opcode) -> u64 {
    use Opcode::*;
    match opcode {
        Move | LoadSmi | LoadConstant | LoadUndefined | LoadNull | LoadBoolean | LoadHole | LoadCallee
        | LoadNewTarget | LoadContext | ConvertReceiver | ThrowIfHole | GetScoped | SetScoped
        | SaveRegister | RestoreRegister | ConstructResult | LoopHeader | Jump | JumpIfTrue | JumpIfFalse
        | Return => PLAIN_BYTECODE,
        Call | CallMethod | CallSpread | Construct | ConstructSpread => INTERPRETED_CALL,
        _ => BYTECODE,
    }
}

/// What an intrinsic takes besides its allocations and its loops.
pub(crate) fn of_intrinsic(intrinsic: Intrinsic) -> u64 {
    use Intrinsic::*;
    match intrinsic {
        CreateClass => 40_000,
        DefineGetter | DefineSetter | SetLiteralPrototype => 1_500,
        DeleteProperty | DefineMethod | HasBinding => 500,
        CopyProperties => 200,
        HasProperty | CreateRegExp => 50,
        _ => 0,
    }
}

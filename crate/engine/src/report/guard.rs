//! The facts that an explanation is made of, for programs to read and for the fuzzer to check.

use serde::Serialize;

/// One bytecode instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct BytecodeSite {
    pub function_id: u32,
    pub offset: u32,
}

/// What must hold for the code to get past a guard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Condition {
    /// The operand is of one of the kinds, or has one of the shapes. These are all that the code
    /// accepts here, the ones that it tests for before the guard included.
    OneOf { kinds: Vec<ValueKind>, shapes: Vec<u32> },
    /// The operand is this very function, string or symbol, which has this tagged word.
    Same { value: String, word: u32 },
    /// The operand is a closure of this function.
    ClosureOf { function: String },
    /// The operator makes a 32-bit integer of the two operands.
    IntegerResult { operator: Arithmetic },
    /// The operator has a result for these BigInts. If they were to fit in 64 bits, so does the result.
    #[serde(rename = "bigint-result")]
    BigIntResult,
    /// The first operand is at least 0, and below the second.
    Below { limit: Limit },
    /// The first operand has an element at the second.
    HasElement,
    /// The shape of the operand lists all the keys that for-in finds in it.
    KeysInShape,
    /// The operand has the shape that it had when its for-in began.
    UnchangedShape,
    /// The operand is the value that the global variable which it is stored in has already.
    UnchangedValue,
    /// The operand, the `length` of a list of arguments, is the one that the list was made with.
    ArgumentCount,
    /// The code had never run and was left out, so nothing gets past.
    Unreached,
    /// The reason says all that is known.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ValueKind {
    /// An integer of 31 bits that is not in a heap number.
    Smi,
    /// Any other value.
    HeapObject,
    Int32,
    Uint32,
    Number,
    Boolean,
    Null,
    Undefined,
    String,
    InternalizedString,
    Symbol,
    #[serde(rename = "bigint")]
    BigInt,
    /// A BigInt that fits in 64 bits, with its sign.
    #[serde(rename = "bigint64")]
    BigInt64,
    /// Functions too.
    Object,
    Function,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Arithmetic {
    Add,
    Subtract,
    /// A negation multiplies by -1.
    Multiply,
    Divide,
    Remainder,
}

/// What the limit of a bounds check is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Limit {
    /// Of an array or a string.
    Length,
    /// One more than an array's length, for a store that may append.
    PastTheEnd,
    /// How many elements an object that is no array has room for.
    Capacity,
    /// The code handles an index past the end, and only rules out what is no index at all.
    LargestSmi,
    /// One more than the longest string's length. The first operand is the length of a joined string.
    LongestString,
    /// One more than the largest code point.
    CodePoint,
    /// One more than the longest array that V8 allocates in place for `new Array(length)`.
    UsualLength,
}

/// A value that a guard tested.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Operand {
    /// The variable or expression, as a row of the table would be called.
    pub name: Option<String>,
    /// The register of the innermost rebuilt frame that has the same value, such as "r0".
    pub slot: Option<String>,
    /// As `console.log` would show it inside an array. `None` if the machine no longer had it.
    pub value: Option<String>,
    /// The tagged word, if that is what the guard tested.
    pub word: Option<u32>,
    /// Whether it is a string that is the only one with its characters.
    pub internalized: bool,
}

/// How the shape that a guard met differs from the most similar one that it accepts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ShapeDifference {
    /// The `id` of that shape.
    pub expected: u32,
    pub kind: DifferenceKind,
    /// The properties that the kind speaks of.
    pub properties: Vec<String>,
}

/// Where shapes differ in several ways, the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum DifferenceKind {
    /// One is an array, a function or the like, and the other is not.
    KindOfObject,
    Prototype,
    /// The object keeps its properties in a hash table.
    Dictionary,
    /// One of the two is frozen, sealed or closed to new properties.
    Extensibility,
    Elements,
    ExtraProperties,
    MissingProperties,
    /// The object has some that the shape lacks, which are listed, and lacks others.
    OtherProperties,
    Order,
    /// These are getters, read-only or hidden in only one of the two.
    Attributes,
    /// One of the two belongs to a single object, such as a prototype.
    OwnShape,
    /// The objects were made with room for different numbers of properties.
    Size,
    /// These fields held small integers in the expected shape. Another number has made the actual one replace it.
    WidenedFields,
    /// The object still has a shape that was replaced when these fields got other numbers than small integers.
    OutdatedFields,
    /// One of the two was replaced, and the other was made later for the same properties.
    Remade,
    /// The shape is an accepted one, but only on entry to the loop, where such an array is converted.
    ChangedInLoop,
    Other,
}

/// What the next compilation does about a failed guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    IncludeCode,
    /// The function has failed too many guards, and gets none any more.
    NoGuards,
    NotBeforeLoop,
    Float64,
    AnyResult,
    AnyNumber,
    #[serde(rename = "any-bigint")]
    AnyBigInt,
    /// Booleans, null and undefined as well as numbers.
    Oddballs,
    MoreKinds,
    AnyValue,
    /// The variable, field or array now holds more than it did.
    WiderStore,
    MoreShapes,
    NewShape,
    Megamorphic,
    AnyKey,
    OutOfBounds,
    Holes,
    AnyClosure,
    RealCall,
    /// The built-in is no longer inlined at this call.
    CallBuiltin,
    /// The runtime or the real built-in takes over for such a case, without a deopt.
    SlowPath,
    /// The feedback does not say, but the optimizer remembers the failure.
    Caution,
}

/// How often things like this deopt happened in the whole run, listed or not. Forced deopts do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// Failures with this site and reason, in any compilation. 0 for a lazy deopt.
    pub same_guard: u32,
    /// Failed guards in all compilations of this function.
    pub failed_guards: u32,
    /// Lazy deopts of this compilation.
    pub lazy: u32,
    /// Compilations of this function that were thrown away.
    pub discarded: u32,
}

//! A deopt that fired: why, and the frames that it rebuilt.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

use super::compilation::{DeoptKind, Invalidation, MachineType};
use super::guard::{Operand, Remedy, ShapeDifference, Tally};
use super::memory::HeapBlock;
use super::range::SourceRange;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Deopt {
    pub compilation: u32,
    pub point: u32,
    /// The function that was compiled, which is that of the outermost frame.
    pub function: String,
    pub kind: DeoptKind,
    pub reason: String,
    #[serde(flatten)]
    pub range: SourceRange,
    pub tick: u64,
    /// Whether `deoptEvery` or `force` failed the guard, without testing its condition.
    pub forced: bool,
    /// The guard really failed, but the code stays: it was made for a loop, and the guard comes after that.
    pub keeps_code: bool,
    /// It is part of getting hot, and no fault of the program's: the code had never run before.
    pub warm_up: bool,
    /// What happened, in one plain sentence.
    pub summary: String,
    /// What was assumed, what broke it in this run, and what the next compilation does instead.
    pub explanation: String,
    /// How a program can avoid it, where there is a usual way.
    pub advice: Option<String>,
    /// The value that failed the guard, as `console.log` would show it.
    pub offending_value: Option<String>,
    /// The values that the point's `condition` speaks of.
    pub operands: Vec<Operand>,
    /// The `id`s of all the shapes that the code accepts here.
    pub expected_shapes: Vec<u32>,
    /// `None` if the value is no object.
    pub actual_shape: Option<u32>,
    pub shape_difference: Option<ShapeDifference>,
    /// For a guard that really failed: what the `successor` does instead, or else what a next compilation would.
    pub remedy: Option<Remedy>,
    /// The `id` of the function's next compilation that has this instruction.
    pub successor: Option<u32>,
    pub tally: Tally,
    /// For a lazy deopt.
    pub invalidation: Option<Invalidation>,
    /// Row for row like the point's `frames`.
    pub frames: Vec<RebuiltFrame>,
    /// Row for row like the point's `objects`.
    pub objects: Vec<RebuiltObject>,
    /// With the `memory` listing: what the operands' and the rebuilt values' `word`s pointed to at this moment.
    pub memory: Vec<HeapBlock>,
}

/// The `reason` of a lazy point, and those of the deopts that it fires. V8 names none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, VariantArray)]
pub enum LazyReason {
    /// If something that the code relies on changes during this call, the code leaves when the call is done.
    #[strum(serialize = "code invalidated")]
    Invalidated,
    /// The code had a global or module variable's value, or its kind of value, built in.
    #[strum(serialize = "global changed")]
    GlobalChanged,
    /// The code had a method or another property of a prototype built in, or relied on its absence.
    #[strum(serialize = "property changed")]
    PropertyChanged,
    /// The code relied on a prototype chain that has been rearranged, or has gained elements.
    #[strum(serialize = "prototype changed")]
    PrototypeChanged,
    /// The code relied on a field holding only small integers, only numbers, or no small integers.
    #[strum(serialize = "field representation changed")]
    FieldChanged,
    /// The code relied on a field holding only objects of one shape.
    #[strum(serialize = "field type changed")]
    FieldTypeChanged,
    /// The code relied on a field keeping its first value in every object.
    #[strum(serialize = "constant field changed")]
    ConstantFieldChanged,
    /// The code left out a check because no object had ever left a shape (V8 says a stable map), and now one has.
    #[strum(serialize = "stable map changed")]
    ShapeChanged,
    /// The code made arrays for small integers, and one from the same place came to hold something else.
    #[strum(serialize = "allocation site changed")]
    AllocationSiteChanged,
    /// The code was made for a shape or an object that the program no longer uses. It goes with that, while nothing runs it.
    #[strum(serialize = "weak objects")]
    WeakObjects,
    /// The code relied on typed arrays keeping their length, and a buffer was resized or detached.
    #[strum(serialize = "buffer changed")]
    BufferChanged,
    /// A guard failed in a deeper call, so the code with that guard was thrown away for the calls that were waiting in it too.
    #[strum(serialize = "another activation deoptimized")]
    OtherActivation,
    /// The program asked for it, with %DeoptimizeFunction or %DeoptimizeNow.
    #[strum(serialize = "requested")]
    Requested,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RebuiltFrame {
    pub function: String,
    pub values: Vec<RebuiltValue>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RebuiltObject {
    pub id: u32,
    pub fields: Vec<RebuiltValue>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RebuiltValue {
    pub name: String,
    pub r#type: MachineType,
    /// What the register or stack slot held, such as "0xffffffff"; empty for any other storage.
    pub bits: String,
    /// What the interpreter received, as `console.log` would show it inside an array.
    pub value: String,
    /// The same as a tagged word: a Smi if it is even, and a pointer if it is odd.
    pub word: u32,
    /// The interpreter's register that received it, such as "r0". A field or a result in flight has none.
    pub slot: Option<String>,
    /// Its index among the frame's values in the deopt table, or the object's words. A result in flight has none.
    #[serde(skip)]
    pub index: Option<usize>,
    pub check: ValueCheck,
    /// What the interpreter alone had here, if that differs.
    pub expected: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ValueCheck {
    Passed,
    Mismatch,
    Unchecked,
}

/// A hidden class.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ShapeReport {
    pub id: u32,
    pub parent: Option<u32>,
    /// The constructor's name, such as "Object" or "Point".
    pub name: String,
    /// The step from the parent, such as "add x, for small integers".
    pub transition: Option<String>,
    /// In the order of their slots.
    pub properties: Vec<String>,
    /// The elements kind, for arrays.
    pub elements: Option<String>,
    pub dictionary: bool,
    /// A wider shape has replaced it, and its objects move there when they are next used.
    pub deprecated: bool,
    /// The code that first made an object of this shape.
    pub made_at: Option<SourceRange>,
    /// With the `memory` listing: an object that had this shape when the run ended, and then what it points to.
    pub example: Vec<HeapBlock>,
}

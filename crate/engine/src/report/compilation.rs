//! What the optimizer made of one function: its code, its deopt table and its listings.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

use super::guard::{BytecodeSite, Condition};
use super::range::SourceRange;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Compilation {
    /// The index in the report's `compilations`.
    pub id: u32,
    pub function: String,
    /// The `id` of an entry in the report's `functions`.
    pub function_id: u32,
    /// The loop at which the code is entered, if it was made for on-stack replacement.
    pub osr_entry: Option<SourceRange>,
    /// The guest address of the first instruction. Every `pc` is an offset from it.
    pub address: u32,
    /// The instructions, in hex.
    pub code: String,
    /// The deopt table as the deoptimizer reads it, in hex. `points` is this, decoded.
    pub table: String,
    pub points: Vec<Point>,
    pub safepoints: Vec<SafepointReport>,
    pub inlined: Vec<InlinedCall>,
    /// What the code relies on without checking it; a change causes a lazy deopt.
    pub assumptions: Vec<String>,
    /// The change that ended one of those, if any did.
    pub invalidation: Option<Invalidation>,
    pub remarks: Vec<RemarkReport>,
    /// Empty without the `asm` listing.
    pub asm: Vec<AsmLine>,
    /// Empty without the `live-ranges` listing, and for very large code.
    pub live_ranges: Vec<LiveRange>,
    /// Every pass with the `ir` listing; only the last with `lowered` or `cps` alone.
    pub passes: Vec<PassListing>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Invalidation {
    /// Such as "the global `limit` was assigned".
    pub text: String,
    /// What a lazy deopt that follows from it gives as its `reason`.
    pub reason: String,
    /// What the code had relied on, to follow "assumed that".
    pub assumption: Option<String>,
    pub range: Option<SourceRange>,
}

/// A place where optimized code can hand over to the interpreter, whether it ever did or not.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Point {
    /// The index in the compilation's `points`.
    pub id: u32,
    pub kind: DeoptKind,
    pub reason: String,
    /// The guard's jump if the point is eager; the call's return address if it is lazy.
    pub pc: u32,
    /// The expression. Inside an inlined built-in, the user's call of it.
    #[serde(flatten)]
    pub range: SourceRange,
    /// The instruction that the point comes from.
    pub site: BytecodeSite,
    /// The guard was moved in front of a loop, so its frames are those of the loop's entry.
    pub hoisted: bool,
    /// A lazy point has none. Its shapes are in the report's `shapes` only if the guard failed.
    pub condition: Option<Condition>,
    /// What is assumed here, and on which feedback.
    pub explanation: String,
    pub fired: u32,
    /// Outermost first; more than one where calls were inlined.
    pub frames: Vec<PointFrame>,
    /// The objects that escape analysis removed, and that a deopt here must make.
    pub objects: Vec<PointObject>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DeoptKind {
    /// A guard in the code itself fails, and the code leaves at once.
    Eager,
    /// The code is invalidated during a call, and leaves when that call returns.
    Lazy,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PointFrame {
    pub function: String,
    pub function_id: u32,
    /// It is the frame of a built-in that is written in JavaScript, such as `map`.
    pub builtin: bool,
    /// Where the interpreter resumes: in an outer frame, the call that it waits in. `None` in a built-in.
    pub range: Option<SourceRange>,
    pub bytecode_offset: u32,
    pub values: Vec<PointValue>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PointObject {
    pub id: u32,
    /// Such as "Point {x, y}".
    pub description: String,
    pub fields: Vec<PointValue>,
}

/// One row of a deopt table.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PointValue {
    /// The variable's or field's name; for a temporary, the expression whose value it holds.
    pub name: String,
    pub storage: Storage,
    /// In words: "ecx", "[ebp+12]", "constant 3", "object #0", "optimized out", "not assigned yet".
    pub location: String,
    pub r#type: MachineType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Storage {
    Register,
    Stack,
    Constant,
    /// One of the point's `objects`.
    Virtual,
    /// Never read again, so not kept.
    OptimizedOut,
    /// A variable that has not reached its declaration.
    Unassigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Display, EnumMessage, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum MachineType {
    /// A JavaScript value as the interpreter keeps it: a small integer shifted left by one, or a pointer.
    Tagged,
    /// 32 raw bits, read as a signed integer.
    Int32,
    /// 32 raw bits, read as an unsigned integer.
    Uint32,
    /// 64 raw bits, read as a floating-point number.
    Float64,
    /// A raw 0 or 1, read as false or true.
    Bit,
}

/// A call during which the collector may run.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SafepointReport {
    /// The call's return address.
    pub pc: u32,
    /// The locations that hold tagged values.
    pub tagged: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct InlinedCall {
    pub function: String,
    pub function_id: u32,
    pub call: Option<SourceRange>,
}

/// Something that a pass decided, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RemarkReport {
    pub pass: String,
    pub range: Option<SourceRange>,
    pub text: String,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AsmLine {
    pub pc: u32,
    /// Names this instruction if a jump leads to it.
    pub label: Option<String>,
    /// In hex, without spaces.
    pub bytes: String,
    /// In Intel syntax.
    pub text: String,
    pub comment: Option<String>,
    pub range: Option<SourceRange>,
    /// The deopt point whose guard, call or exit this is.
    pub point: Option<u32>,
    /// How often it ran, if the run has a profile.
    pub count: Option<u64>,
}

/// A stretch of instructions, in the order of their `pc`s, for which a register or a spill slot holds one value.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LiveRange {
    /// Such as "ecx" or "[ebp-12]".
    pub place: String,
    /// The `pc`s of the first instruction and the last.
    pub first: u32,
    pub last: u32,
    /// The first instruction puts the value there. Otherwise it is there already, as after a jump.
    pub written: bool,
    /// The last instruction is the last to need it there.
    pub released: bool,
    /// Its name in the lowered IR, such as "v12". `None` for what one operator needs only while it works.
    pub value: Option<String>,
    pub operator: Option<String>,
    /// The variable or the expression that it is the value of, if a deopt table says so.
    pub name: Option<String>,
    pub range: Option<SourceRange>,
}

/// The IR as a pass left it.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct PassListing {
    pub pass: String,
    /// The entry block first.
    pub blocks: Vec<IrBlock>,
    /// The same in continuation-passing style, indented with spaces. Empty without the `cps` listing.
    pub cps: Vec<IrLine>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrBlock {
    pub id: u32,
    /// The block's name and parameters.
    pub header: String,
    pub lines: Vec<IrLine>,
    pub successors: Vec<u32>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct IrLine {
    pub text: String,
    pub range: Option<SourceRange>,
}

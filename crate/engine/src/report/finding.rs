//! Cost that the program could avoid: where it is paid, where it was caused, and what to try.

use serde::Serialize;
use strum::{Display, EnumMessage, VariantArray};

use super::range::SourceRange;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub kind: FindingKind,
    /// Where most of the cost is paid. It is always in the user's code.
    #[serde(flatten)]
    pub range: SourceRange,
    /// An estimate of what the run paid beyond the fast path, here and at the `others`.
    pub cost: u64,
    /// A headline, such as "`rows[i].a` sees 6 shapes".
    pub title: String,
    /// Two or three words to stand beside the line, such as "6 shapes".
    pub label: String,
    /// What happened and why it costs, with this run's figures.
    pub message: String,
    /// One thing to try.
    pub advice: String,
    /// Where the cause was made, such as the `delete` behind a slow read.
    pub origin: Option<SourceRange>,
    /// A few words to stand beside that line, such as "the 6 shapes start here".
    pub origin_label: Option<String>,
    /// Further places that pay for the same cause, dearest first.
    pub others: Vec<SourceRange>,
    /// For a site with many shapes: the commonest ones. They are in the report's `shapes`, with their ancestors.
    pub shapes: Vec<ShapeShare>,
    /// The property that such a site looks for.
    pub property: Option<String>,
    pub function_id: u32,
    /// The compilation that paid most of it, if any did.
    pub compilation: Option<u32>,
    /// An index into the report's `deopts`, if one of them led to it.
    pub deopt: Option<u32>,
    /// The same for the same finding in another run, even if its lines have moved.
    pub identity: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Display, EnumMessage, VariantArray)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum FindingKind {
    /// One place meets objects of more than four shapes, or more than one name, and so looks the property up each time.
    Megamorphic,
    /// One place meets objects of two to four shapes, or values of several kinds, and must allow for each.
    Polymorphic,
    /// A hot call stays a real call, because it has many targets or its target cannot be copied into the caller.
    CallNotInlined,
    /// An object keeps its properties in a hash table.
    DictionaryObject,
    /// An array or object keeps its elements in a hash table.
    DictionaryElements,
    /// Arrays have holes, or are converted from one kind of elements to another.
    ElementsKind,
    /// Numbers with a fraction are stored where each needs an object of its own.
    BoxedNumbers,
    /// A read goes past the end of an array or a string.
    OutOfBounds,
    /// Hot code makes objects that the optimizer cannot remove.
    Allocation,
    /// Hot code throws exceptions.
    Exception,
    /// A guard failed, and the code that replaced it is slower.
    Deopt,
    /// A function is optimized and deoptimized again and again.
    DeoptLoop,
    /// A change elsewhere in the program made optimized code wrong, so it was thrown away.
    Invalidation,
    /// A function ran for long, and all of it in the interpreter.
    NeverOptimized,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ShapeShare {
    /// Its `id`.
    pub shape: u32,
    /// How often it was met while the runtime was looking, which is a sample. 0 at a polymorphic site, where it never looks.
    pub count: u64,
}

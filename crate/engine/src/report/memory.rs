//! Objects as they lie in the guest's memory, word for word.

use serde::Serialize;

/// One block of memory: an object, one of its backing stores, or the box of a number.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct HeapBlock {
    /// A tagged pointer to it is this plus 1.
    pub address: u32,
    /// Such as "Point" or "elements".
    pub name: String,
    /// In bytes.
    pub size: u32,
    /// From the first on.
    pub words: Vec<HeapWord>,
    /// How many more a long block has.
    pub left_out: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct HeapWord {
    /// In bytes, from the block's address.
    pub offset: u32,
    /// A property or an index. The engine's own words have their names in parentheses.
    pub name: String,
    /// In hex, with as many digits as the word has.
    pub bits: String,
    pub kind: WordKind,
    /// What the bits mean.
    pub value: String,
    /// The address that it points to.
    pub target: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum WordKind {
    Shape,
    /// A small integer, shifted left by one.
    Smi,
    /// An address plus 1.
    Pointer,
    /// A number or an address without a tag.
    Raw,
    /// A missing element.
    Hole,
    /// Room for a later property or element, or padding.
    Unused,
}

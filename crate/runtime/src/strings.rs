//! Strings and symbols.

use crate::{Abrupt, MAX_STRING_LENGTH, Result, Value, Vm};
use bailout_heap::address_space::HEAP;
use bailout_heap::layout::{SHAPE, symbol};
use bailout_heap::{Allocation, Heap};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Public,
    /// A class's `#name`: using a missing one throws.
    PrivateName,
    /// A `$name` of the built-ins: a missing one is undefined.
    Internal,
}

impl Vm {
    pub fn new_string(&mut self, text: &str) -> Result<Value> {
        self.new_string_from_units(&encode(text))
    }

    #[inline]
    pub fn new_string_from_units(&mut self, units: &[u16]) -> Result<Value> {
        if units.len() > MAX_STRING_LENGTH as usize {
            return Err(self.invalid_string_length());
        }
        self.make(|heap| heap.new_string(units))
    }

    pub fn intern(&mut self, text: &str) -> Result<Value> {
        self.make(|heap| heap.intern(&encode(text)))
    }

    /// The one value that stands for all strings equal to this one.
    #[inline]
    pub fn internalize(&mut self, string: Value) -> Result<Value> {
        self.make(|heap| heap.internalize(string))
    }

    #[inline]
    pub fn string_length(&self, string: Value) -> u32 {
        self.heap.string_length(string)
    }

    /// An equal string whose code units lie in a row. It lives as long as `string` does.
    #[inline]
    pub fn flatten(&mut self, string: Value) -> Result<Value> {
        self.with_heap(|heap| heap.flatten(string))
    }

    /// The code units of what [`Vm::flatten`] gave.
    #[inline]
    pub fn units(&self, flat: Value) -> &[u16] {
        self.heap.units(flat)
    }

    /// Any string, with U+FFFD for half a surrogate pair.
    pub fn text(&self, string: Value) -> String {
        match self.heap.as_flat(string) {
            Some(flat) => String::from_utf16_lossy(self.units(flat)),
            // A rope can be longer than any string that fits in memory.
            None => String::from_utf16_lossy(&self.heap.read_units(string, HEAP.len() / 2)),
        }
    }

    #[inline]
    pub fn concat(&mut self, left: Value, right: Value) -> Result<Value> {
        if self.string_length(left).saturating_add(self.string_length(right)) > MAX_STRING_LENGTH {
            return Err(self.invalid_string_length());
        }
        self.make(|heap| heap.concat(left, right))
    }

    pub fn substring(&mut self, string: Value, start: u32, end: u32) -> Result<Value> {
        let flat = self.flatten(string)?;
        let length = end.min(self.string_length(flat)).saturating_sub(start);
        if length == self.string_length(flat) {
            return Ok(flat);
        }
        self.make(|heap| heap.substring(flat, start, length))
    }

    /// The description is a string or undefined.
    pub fn new_symbol(&mut self, description: Value) -> Result<Value> {
        self.make(|heap| new_symbol(heap, description, SymbolKind::Public))
    }

    pub fn symbol_description(&self, symbol: Value) -> Value {
        self.heap.field(symbol, symbol::DESCRIPTION)
    }

    /// Whether a property name is of either private kind, which is never inherited or listed.
    #[inline]
    pub(crate) fn is_private(&self, name: Value) -> bool {
        self.is_symbol(name) && self.heap.count(name, symbol::KIND) != SymbolKind::Public as u32
    }

    pub(crate) fn is_private_name(&self, name: Value) -> bool {
        self.is_symbol(name) && self.heap.count(name, symbol::KIND) == SymbolKind::PrivateName as u32
    }

    fn invalid_string_length(&mut self) -> Abrupt {
        self.range_error("Invalid string length")
    }
}

pub(crate) fn new_symbol(heap: &mut Heap, description: Value, kind: SymbolKind) -> Allocation {
    let symbol = heap.allocate(symbol::SIZE)?;
    heap.set_field(symbol, SHAPE, Value::SYMBOL_SHAPE);
    heap.set_field(symbol, symbol::DESCRIPTION, description);
    heap.set_field(symbol, symbol::KIND, Value::smi(kind as i32));
    Ok(symbol)
}

fn encode(text: &str) -> SmallVec<[u16; 32]> {
    text.encode_utf16().collect()
}

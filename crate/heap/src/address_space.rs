//! The map of guest memory, which the interpreter and the emulated CPU share.

use crate::Value;
use std::ops::Range;

pub type Address = u32;

/// The sizes that the address space goes through as the heap grows. Each is a power of two, so that one
/// mask keeps every access inside. There are few, since a step may move the memory and ends all translations.
pub const SIZES: [u32; 3] = [1 << 25, 1 << 26, 1 << 28];
pub const FIRST_SIZE: u32 = SIZES[0];

/// Words that machine code reads and writes by absolute address.
pub mod cell {
    use super::Address;

    /// Counts down by one at each function entry and loop header. Below zero, the runtime is called.
    pub const TICK_BUDGET: Address = 0x1000;
    /// A frame that would reach below this address overflows the stack.
    pub const STACK_LIMIT: Address = 0x1004;
    /// The next free byte of the span that allocation bumps through.
    pub const ALLOCATION_TOP: Address = 0x1008;
    /// The end of that span.
    pub const ALLOCATION_LIMIT: Address = 0x100c;
    /// The value being thrown.
    pub const PENDING_EXCEPTION: Address = 0x1010;
    /// How many more guards pass before one is made to fail.
    pub const GUARD_COUNTDOWN: Address = 0x1014;
}

/// No code lives here: control that arrives at one of these addresses passes to the host.
pub const HOST_ENTRIES: Range<Address> = 0x2000..0x4000;
/// The entry of every function that has no optimized code.
pub const CALL_INTERPRETER: Address = HOST_ENTRIES.start;
/// The return address of a call made by an interpreter frame.
pub const RETURN_TO_INTERPRETER: Address = HOST_ENTRIES.start + 0x10;
/// The return address of a call made by the runtime, such as one to `valueOf`.
pub const RETURN_TO_RUNTIME: Address = HOST_ENTRIES.start + 0x20;
/// From here on, the entries are the code generator's to name.
pub const FIRST_RUNTIME_ENTRY: Address = HOST_ENTRIES.start + 0x100;

/// Oddballs and the shapes of primitives, whose addresses machine code knows.
pub const FIXED_OBJECTS: Range<Address> = 0x4000..0x5000;
pub const FIXED_OBJECT_SIZE: u32 = 32;
/// The tagged, internalized strings of one code unit, for the units 0 to 255.
pub const CHARACTER_STRINGS: Range<Address> = 0x5000..0x5400;

/// What megamorphic loads have found, by shape and name, for machine code to look up. The name is V8's.
pub mod stub_cache {
    use super::{Address, Range, Value};

    pub const ENTRIES: Range<Address> = 0x8000..0xc000;
    pub const ENTRY_SIZE: u32 = 16;
    pub const SHAPE: u32 = 0;
    pub const NAME: u32 = 4;
    /// A heap object is the property's value. A Smi is its offset: in the object, or if negative,
    /// negated, in the object's property array.
    pub const HANDLER: u32 = 8;

    /// `(shape + name) * MULTIPLIER >> SHIFT & MASK` is the offset of their entry.
    pub const MULTIPLIER: u32 = 0x9e37_79b9;
    pub const SHIFT: u32 = (ENTRIES.end - ENTRIES.start).leading_zeros() + 1;
    pub const MASK: u32 = !(ENTRY_SIZE - 1);

    pub fn entry(shape: Value, name: Value) -> Address {
        ENTRIES.start + (shape.0.wrapping_add(name.0).wrapping_mul(MULTIPLIER) >> SHIFT & MASK)
    }
}

pub const CODE: Range<Address> = 0x1_0000..0xc0_0000;
pub const STACK: Range<Address> = 0xc0_0000..0x100_0000;
pub const HEAP: Range<Address> = 0x100_0000..SIZES[SIZES.len() - 1];

pub(crate) const fn fixed_object(index: u32) -> Value {
    Value::object_at(FIXED_OBJECTS.start + index * FIXED_OBJECT_SIZE)
}

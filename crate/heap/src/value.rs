//! Tagged values: a JavaScript value in one 32-bit word.

use crate::address_space::{Address, fixed_object};

/// With its low bit clear, a 31-bit integer shifted left (a Smi). With it set, an object's address plus 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Value(pub u32);

impl Value {
    pub const HEAP_TAG: u32 = 1;
    pub const SMI_MIN: i32 = -(1 << 30);
    pub const SMI_MAX: i32 = (1 << 30) - 1;

    // The order matters to machine code: one mask and compare tells the nullish
    // values, and a bit becomes a boolean by a shift and an add.
    pub const UNDEFINED: Value = fixed_object(0);
    pub const NULL: Value = fixed_object(1);
    pub const FALSE: Value = fixed_object(2);
    pub const TRUE: Value = fixed_object(3);
    /// A missing element, or a variable in its dead zone. Programs never see it.
    pub const HOLE: Value = fixed_object(4);
    /// What a call returns to optimized code that has a handler, when it threw.
    pub const EXCEPTION: Value = fixed_object(5);
    /// What the deoptimizer stores in a register that is never read again.
    pub const OPTIMIZED_OUT: Value = fixed_object(6);
    /// The backing store of every object that has no elements or no out-of-object fields.
    pub const EMPTY_FIXED_ARRAY: Value = fixed_object(7);

    pub const HEAP_NUMBER_SHAPE: Value = fixed_object(8);
    pub const FIXED_ARRAY_SHAPE: Value = fixed_object(9);
    pub const DOUBLE_ARRAY_SHAPE: Value = fixed_object(10);
    pub const CONTEXT_SHAPE: Value = fixed_object(11);
    pub const INTERNALIZED_STRING_SHAPE: Value = fixed_object(12);
    pub const FLAT_STRING_SHAPE: Value = fixed_object(13);
    pub const ROPE_SHAPE: Value = fixed_object(14);
    pub const SYMBOL_SHAPE: Value = fixed_object(15);
    pub const ODDBALL_SHAPE: Value = fixed_object(16);
    pub const SHAPE_SHAPE: Value = fixed_object(17);
    pub const CELL_SHAPE: Value = fixed_object(18);
    pub const SHARED_FUNCTION_SHAPE: Value = fixed_object(19);
    pub const BYTES_SHAPE: Value = fixed_object(20);
    pub const HOST_DATA_SHAPE: Value = fixed_object(21);
    pub const BIGINT64_SHAPE: Value = fixed_object(23);
    pub const BIGINT_SHAPE: Value = fixed_object(24);
    pub const SLICED_STRING_SHAPE: Value = fixed_object(22);

    /// The integer must be in the Smi range.
    #[inline(always)]
    pub const fn smi(integer: i32) -> Value {
        Value((integer << 1) as u32)
    }

    #[inline(always)]
    pub const fn try_smi(integer: i32) -> Option<Value> {
        if Self::SMI_MIN <= integer && integer <= Self::SMI_MAX { Some(Self::smi(integer)) } else { None }
    }

    /// The Smi with exactly this value, so none for -0.
    #[inline(always)]
    pub fn exact_smi(number: f64) -> Option<Value> {
        let integer = number as i32;
        if f64::from(integer).to_bits() == number.to_bits() { Self::try_smi(integer) } else { None }
    }

    #[inline(always)]
    pub const fn boolean(truth: bool) -> Value {
        if truth { Self::TRUE } else { Self::FALSE }
    }

    #[inline(always)]
    pub const fn object_at(address: Address) -> Value {
        Value(address | Self::HEAP_TAG)
    }

    #[inline(always)]
    pub const fn is_smi(self) -> bool {
        self.0 & Self::HEAP_TAG == 0
    }

    #[inline(always)]
    pub const fn is_undefined(self) -> bool {
        self.0 == Self::UNDEFINED.0
    }

    #[inline(always)]
    pub const fn is_nullish(self) -> bool {
        self.0 == Self::UNDEFINED.0 || self.0 == Self::NULL.0
    }

    #[inline(always)]
    pub const fn as_smi(self) -> Option<i32> {
        if self.is_smi() { Some(self.0 as i32 >> 1) } else { None }
    }

    /// The address of the object's word at `offset`.
    #[inline(always)]
    pub const fn field(self, offset: u32) -> Address {
        self.0.wrapping_sub(Self::HEAP_TAG).wrapping_add(offset)
    }
}

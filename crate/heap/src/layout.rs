//! Where things are inside heap objects and stack frames. Offsets are in bytes from the untagged
//! address, and a word is tagged unless its comment says raw.

/// Every object starts with its shape.
pub const SHAPE: u32 = 0;
pub const WORD: u32 = 4;
/// Objects start at, and their sizes are rounded up to, a multiple of this.
pub const ALIGNMENT: u32 = 8;

/// The part of a hidden class that machine code reads.
pub mod shape {
    /// A raw byte: the [`super::InstanceType`].
    pub const INSTANCE_TYPE: u32 = 4;
    /// A raw byte: the [`super::ElementsKind`].
    pub const ELEMENTS_KIND: u32 = 5;
    /// A raw 16-bit word: the size of a receiver with this shape.
    pub const INSTANCE_SIZE: u32 = 6;
    pub const PROTOTYPE: u32 = 8;
    /// Raw: where the host keeps the rest, a [`crate::Shape`].
    pub const INDEX: u32 = 12;
    pub const SIZE: u32 = 16;
}

/// A boxed float64, which may hold a value that a Smi could. Only the box of a field is ever changed.
/// An oddball keeps the number that it converts to in the same place.
pub mod heap_number {
    pub const VALUE: u32 = 8;
    pub const SIZE: u32 = 16;
}

pub mod string {
    /// A Smi: the number of UTF-16 code units.
    pub const LENGTH: u32 = 4;
    /// Raw, in an internalized string.
    pub const HASH: u32 = 8;
    /// In a flat string: the equal internalized one, or Smi 0 until that has been looked up.
    pub const TWIN: u32 = 8;
    /// The code units of a flat or internalized string.
    pub const UNITS: u32 = 12;
    /// The halves of a rope. Once flattened, its left is the flat string and its right is Smi 0.
    pub const LEFT: u32 = 8;
    pub const RIGHT: u32 = 12;
    pub const ROPE_SIZE: u32 = 16;
    /// A shorter result of `+` is copied, since a rope would be no smaller.
    pub const SHORTEST_ROPE: u32 = 13;
    /// A slice is a part of a flat or internalized string, from a Smi index on.
    pub const PARENT: u32 = 8;
    pub const START: u32 = 12;
    pub const SLICE_SIZE: u32 = 16;
    /// A shorter part is copied, so that a word cut from a long text does not keep all of it alive.
    pub const SHORTEST_SLICE: u32 = 64;
}

pub mod symbol {
    pub const DESCRIPTION: u32 = 4;
    /// A Smi: whether it is an ordinary symbol or a private one.
    pub const KIND: u32 = 8;
    pub const SIZE: u32 = 16;
}

/// A BigInt. Its shape tells whether it fits in 64 bits.
pub mod bigint {
    /// Smi 0, until a `Map` needs a string that all equal BigInts share.
    pub const KEY: u32 = 4;
    /// Raw, if it fits: the 64 bits, low word first.
    pub const VALUE: u32 = 8;
    /// If not, the host data that has its digits.
    pub const DIGITS: u32 = 8;
    pub const SIZE: u32 = 16;
}

/// Stands for a [`crate::HostData`].
pub mod host_data {
    /// Raw: where the host keeps it.
    pub const INDEX: u32 = 4;
    pub const SIZE: u32 = 8;
}

/// A backing store of tagged words, raw float64s or raw bytes. Unused items hold the hole.
pub mod fixed_array {
    /// A Smi.
    pub const CAPACITY: u32 = 4;
    pub const ITEMS: u32 = 8;
    /// The hole among float64s: a signalling NaN that no store writes. Its upper word identifies it.
    pub const HOLE_NAN: u64 = 0xfff7_ffff_fff7_ffff;
}

/// Captured variables: a fixed array whose first item is the enclosing context.
pub mod context {
    pub const PARENT: u32 = super::fixed_array::ITEMS;
    pub const SLOTS: u32 = PARENT + super::WORD;

    pub const fn slot(index: u16) -> u32 {
        SLOTS + index as u32 * super::WORD
    }
}

/// The home of one global variable.
pub mod cell {
    pub const VALUE: u32 = 4;
    /// A Smi: what kinds of value the variable has held.
    pub const STATE: u32 = 8;
    pub const NAME: u32 = 12;
    pub const SIZE: u32 = 16;
}

pub mod object {
    /// A fixed array of the fields that did not fit in the object.
    pub const PROPERTIES: u32 = 4;
    pub const ELEMENTS: u32 = 8;
    /// A plain object's own fields follow, up to its shape's instance size. Unused ones hold undefined.
    pub const HEADER_SIZE: u32 = 12;
    /// A wrapper's primitive, a buffer's bytes, a proxy's parts, or the host data of an error or a host object.
    pub const INTERNAL: u32 = 12;
}

pub mod array {
    /// A Smi, unless the elements are sparse.
    pub const LENGTH: u32 = 12;
    pub const SIZE: u32 = 16;
}

pub mod promise {
    /// Its value or its reason. While it is pending, its newest reaction or undefined.
    pub const RESULT: u32 = 12;
    /// A Smi of flags.
    pub const STATE: u32 = 16;
    pub const SIZE: u32 = 20;
}

pub mod typed_array {
    /// A Smi, in elements.
    pub const LENGTH: u32 = 12;
    /// The raw address of the first element.
    pub const DATA: u32 = 16;
    pub const BUFFER: u32 = 20;
    pub const SIZE: u32 = 24;
}

/// Every callable: closures, built-ins and bound functions.
pub mod function {
    pub const CONTEXT: u32 = 12;
    /// The [`super::shared_function`].
    pub const SHARED: u32 = 16;
    /// The `prototype` property, or the hole until somebody asks for it.
    pub const PROTOTYPE: u32 = 20;
    pub const SIZE: u32 = 24;
}

/// What all closures of one function have in common.
pub mod shared_function {
    /// The raw address that a call goes to: optimized code, or `CALL_INTERPRETER`.
    pub const ENTRY: u32 = 4;
    /// A Smi that names the function to the runtime.
    pub const ID: u32 = 8;
    /// Raw: how many more calls the interpreter takes without a look at the function.
    pub const CALLS_LEFT: u32 = 12;
    /// Raw: where the interpreter's form of the function starts.
    pub const FIRST_OPERATION: u32 = 16;
    /// Raw 16-bit words.
    pub const PARAMETER_COUNT: u32 = 20;
    pub const REGISTER_COUNT: u32 = 22;
    /// Raw: how many more loop iterations the interpreter runs before it calls them hot.
    pub const ITERATIONS_LEFT: u32 = 24;
    pub const SIZE: u32 = 32;
}

/// Offsets from `ebp`, the same in both tiers.
///
/// A caller pushes the arguments from last to first, then the receiver, and calls with the callee
/// in `edi`, the argument count as a Smi in `eax` and new.target (or undefined) in `edx`. The
/// result comes back in `eax`, and only `ebp` is preserved. The caller restores `esp` from `ebp`,
/// so a callee that got too few arguments is free to slide them down and pad them with undefined.
pub mod frame {
    pub const FIRST_ARGUMENT: i32 = 12;
    pub const RECEIVER: i32 = 8;
    pub const RETURN_ADDRESS: i32 = 4;
    pub const CALLER_FRAME: i32 = 0;
    pub const CALLEE: i32 = -4;
    /// A Smi: how many arguments were really passed.
    pub const ARGUMENT_COUNT: i32 = -8;
    /// Optimized code's spill slots start here. An interpreter frame has the raw position of its
    /// current instruction.
    pub const POSITION: i32 = -12;
    /// Raw: the address of an interpreter frame's last word, below which its calls push.
    pub const END: i32 = -16;
    /// Register 0 of an interpreter frame. Higher registers are at lower addresses.
    pub const FIRST_REGISTER: i32 = -20;
}

/// Ordered so that strings, receivers and callables are each one range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::FromRepr)]
#[repr(u8)]
pub enum InstanceType {
    InternalizedString,
    FlatString,
    SlicedString,
    Rope,
    Symbol,
    BigInt,
    HeapNumber,
    Oddball,
    FixedArray,
    DoubleArray,
    Bytes,
    HostData,
    Context,
    Cell,
    SharedFunction,
    Shape,
    Object,
    Arguments,
    Error,
    /// A primitive in an object, as `new Number(1)` makes.
    Wrapper,
    /// Its internal word is its coroutine, where optimized code can reach it.
    Generator,
    Promise,
    /// A date or another object whose state is host data.
    Host,
    // These have host data too. A type of their own lets a call tell its receiver at a glance.
    Map,
    Set,
    MapIterator,
    SetIterator,
    /// A proxy that cannot be called. One that can is a function, whose shape says that it is a proxy.
    Proxy,
    ArrayBuffer,
    Array,
    TypedArray,
    Function,
}

impl InstanceType {
    pub const LAST_STRING: InstanceType = InstanceType::Rope;
    pub const FIRST_RECEIVER: InstanceType = InstanceType::Object;
    /// The last type, and the only callable one.
    pub const CALLABLE: InstanceType = InstanceType::Function;

    #[inline]
    pub fn is_string(self) -> bool {
        self <= Self::LAST_STRING
    }

    #[inline]
    pub fn is_receiver(self) -> bool {
        self >= Self::FIRST_RECEIVER
    }

    #[inline(always)]
    pub fn has_host_data(self) -> bool {
        (Self::Host..=Self::SetIterator).contains(&self)
    }

    /// Where a receiver's in-object fields start.
    #[inline]
    pub fn first_field(self) -> u32 {
        match self {
            Self::Object | Self::Arguments => object::HEADER_SIZE,
            Self::Promise => promise::SIZE,
            Self::TypedArray => typed_array::SIZE,
            Self::Function => function::PROTOTYPE,
            _ => object::INTERNAL + WORD,
        }
    }
}

/// How an object stores its indexed properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::FromRepr)]
#[repr(u8)]
pub enum ElementsKind {
    PackedSmi,
    HoleySmi,
    PackedDouble,
    HoleyDouble,
    PackedObject,
    HoleyObject,
    /// A dictionary, for arrays with large gaps and elements with unusual attributes.
    Sparse,
    /// These three are tagged values with holes, in an object that takes no new ones. All have the
    /// same attributes, which the kind gives.
    NonExtensible,
    Sealed,
    Frozen,
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float32,
    Float64,
    BigInt64,
    BigUint64,
}

impl ElementsKind {
    #[inline]
    pub fn is_holey(self) -> bool {
        matches!(self, Self::HoleySmi | Self::HoleyDouble | Self::HoleyObject)
    }

    #[inline]
    pub fn holds_smis(self) -> bool {
        matches!(self, Self::PackedSmi | Self::HoleySmi)
    }

    #[inline]
    pub fn holds_doubles(self) -> bool {
        matches!(self, Self::PackedDouble | Self::HoleyDouble)
    }

    /// Whether its elements are raw floats, in an array or a typed one.
    #[inline]
    pub fn is_float(self) -> bool {
        self.holds_doubles() || matches!(self, Self::Float32 | Self::Float64)
    }

    #[inline]
    pub fn is_typed(self) -> bool {
        self >= Self::Int8
    }

    #[inline]
    pub fn holds_bigints(self) -> bool {
        self >= Self::BigInt64
    }

    /// Whether the elements are a plain backing store, neither sparse, locked nor typed.
    #[inline]
    pub fn is_fast(self) -> bool {
        self < Self::Sparse
    }

    #[inline]
    pub fn is_locked(self) -> bool {
        matches!(self, Self::NonExtensible | Self::Sealed | Self::Frozen)
    }

    /// The most specific fast kind that can hold the elements of both.
    #[inline]
    pub fn join(self, other: Self) -> Self {
        // The low bit says holey, and the others count up from Smi to object.
        let (left, right) = (self as u8, other as u8);
        Self::from_repr((left | 1).max(right | 1) - 1 + ((left | right) & 1)).unwrap_or(Self::HoleyObject)
    }

    #[inline]
    pub fn element_size(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 | Self::Uint8Clamped => 1,
            Self::Int16 | Self::Uint16 => 2,
            Self::PackedDouble | Self::HoleyDouble | Self::Float64 | Self::BigInt64 | Self::BigUint64 => 8,
            _ => 4,
        }
    }
}

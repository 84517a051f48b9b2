//! How the machine holds values.

use crate::types::Type;
use bailout_heap::layout::ElementsKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Representation {
    /// No value, or not chosen yet. As an input: no real use, so any will do.
    None,
    Tagged,
    /// Tagged, and known to be a Smi, so the collector need not see it.
    Smi,
    Int32,
    Uint32,
    /// Only the low 32 bits of a number whose every use truncates it. No frame state may hold one.
    Word32,
    Float64,
    /// A boolean as 0 or 1 in a whole word.
    Bit,
    /// A raw address.
    Pointer,
}

impl Representation {
    pub fn is_tagged(self) -> bool {
        matches!(self, Self::Tagged | Self::Smi)
    }

    pub fn is_word32(self) -> bool {
        matches!(self, Self::Int32 | Self::Uint32 | Self::Word32)
    }

    pub fn can_hold_minus_zero(self) -> bool {
        matches!(self, Self::Tagged | Self::Float64)
    }

    /// The representation of a word of this type, which is exact if the type allows.
    pub fn of_word(ty: Type) -> Representation {
        match ty {
            _ if ty.is(Type::SIGNED32) => Self::Int32,
            _ if ty.is(Type::UNSIGNED32) => Self::Uint32,
            _ => Self::Word32,
        }
    }

    /// Whether a value of this representation and type can be an input that wants `wanted`.
    pub fn serves_as(self, wanted: Representation, ty: Type) -> bool {
        match wanted {
            _ if self == wanted => true,
            Self::None => true,
            Self::Tagged => self.is_tagged(),
            Self::Word32 => self.is_word32(),
            Self::Int32 => self.is_word32() && ty.is(Type::SIGNED32),
            Self::Uint32 => self.is_word32() && ty.is(Type::UNSIGNED32),
            Self::Smi | Self::Float64 | Self::Bit | Self::Pointer => false,
        }
    }

    /// How a backing store of this kind gives its items.
    pub fn of_element(kind: ElementsKind) -> Representation {
        use ElementsKind::*;
        match kind {
            PackedSmi => Self::Smi,
            HoleySmi | PackedObject | HoleyObject | Sparse | NonExtensible | Sealed | Frozen | BigInt64
            | BigUint64 => Self::Tagged,
            PackedDouble | HoleyDouble | Float32 | Float64 => Self::Float64,
            Int8 | Uint8 | Uint8Clamped | Int16 | Uint16 | Int32 => Self::Int32,
            Uint32 => Self::Uint32,
        }
    }

    /// An integer array keeps only the low bits of what is stored in it.
    pub fn stored_in_typed_array(kind: ElementsKind) -> Representation {
        if Self::of_element(kind) == Self::Float64 { Self::Float64 } else { Self::Word32 }
    }

    /// The values that it can hold.
    pub fn capacity(self) -> Type {
        match self {
            Self::None => Type::NONE,
            Self::Tagged => Type::ANY,
            Self::Smi => Type::SMI,
            Self::Int32 | Self::Word32 => Type::SIGNED32,
            Self::Uint32 => Type::UNSIGNED32,
            Self::Float64 => Type::NUMBER,
            Self::Bit => Type::BOOLEAN,
            Self::Pointer => Type::INTERNAL,
        }
    }
}

//! How the machine holds values, and how each machine operator wants its inputs.

use super::{Allocation, Class, Op};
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
            HoleySmi | PackedObject | HoleyObject | Sparse => Self::Tagged,
            PackedDouble | HoleyDouble | Float32 | Float64 => Self::Float64,
            Int8 | Uint8 | Uint8Clamped | Int16 | Uint16 | Int32 => Self::Int32,
            Uint32 => Self::Uint32,
        }
    }
}

impl Op {
    pub(super) fn constant_representation(&self) -> Representation {
        if self.is_constant() { self.signature().1 } else { Representation::None }
    }

    /// How the operator wants the input at `index`.
    pub fn input_representation(&self, index: usize) -> Representation {
        use Representation::*;
        match *self {
            Op::StoreField(access) if index == 1 => access.representation,
            Op::StoreElement(kind) if index == 2 => Representation::of_element(kind),
            Op::StoreTypedElement(kind) if index == 3 => match Representation::of_element(kind) {
                Float64 => Float64,
                _ => Word32,
            },
            _ => {
                let inputs = self.signature().0;
                inputs.get(index).or(inputs.last()).copied().unwrap_or(None)
            }
        }
    }

    /// How the operator gives its result. `Word32` becomes `Int32` or `Uint32` where the type allows.
    pub fn output_representation(&self) -> Representation {
        self.signature().1
    }

    /// The inputs, of which the last repeats, and the output.
    fn signature(&self) -> (&'static [Representation], Representation) {
        use Op::*;
        use Representation::*;
        match *self {
            Abstract(_) | NumberConstant(_) | Phi | Refine(_) => (&[], None),
            FrameState(_) | StateValues | TypedStateValues(_) | OptimizedOut => (&[], None),
            VirtualObject(..) | ObjectReference(_) => (&[], None),
            LoopEntry | Tick | CountTicks(_) | Deoptimize(_) => (&[], None),
            HeapConstant(_) | Parameter(_) | OsrValue(_) | Callee | NewTarget | TakeException => {
                (&[], Tagged)
            }
            SmiConstant(_) => (&[], Smi),
            Int32Constant(_) => (&[], Int32),
            Uint32Constant(_) => (&[], Uint32),
            Float64Constant(_) | Float64Random => (&[], Float64),
            BitConstant(_) => (&[], Bit),

            Word32And | Word32Or | Word32Xor | Word32Shl | Word32Sar | Word32Shr | Word32Clz => {
                (&[Word32], Word32)
            }
            Int32Add | Int32Sub | Int32Mul => (&[Word32], Word32),
            Int32Div | Int32Mod | Int32Min | Int32Max | Int32Abs => (&[Int32], Word32),
            Uint32Div | Uint32Mod => (&[Uint32], Word32),
            CheckedInt32Add | CheckedInt32Sub => (&[Int32], Int32),
            CheckedInt32Mul(_) | CheckedInt32Div(_) | CheckedInt32Mod(_) => (&[Int32], Int32),
            Float64Add | Float64Sub | Float64Mul | Float64Div | Float64Neg | Float64Abs => {
                (&[Float64], Float64)
            }
            Float64RoundDown | Float64RoundUp | Float64RoundTruncate | Float64Round => (&[Float64], Float64),
            Float64Sqrt | Float64Fround | Float64Min | Float64Max => (&[Float64], Float64),
            Float64SilenceNaN | Float64Call(_) => (&[Float64], Float64),

            Word32Equal => (&[Word32], Bit),
            Int32LessThan | Int32LessThanOrEqual => (&[Int32], Bit),
            Uint32LessThan | Uint32LessThanOrEqual => (&[Uint32], Bit),
            Float64Equal | Float64LessThan | Float64LessThanOrEqual | TruncateFloat64ToBit => {
                (&[Float64], Bit)
            }
            ReferenceEqual | ObjectIs(_) | CompareMaps(_) | HasInPrototypeChain | StringEqual => {
                (&[Tagged], Bit)
            }
            ChangeTaggedToBit | TruncateTaggedToBit => (&[Tagged], Bit),
            BooleanNot => (&[Bit], Bit),

            ChangeTaggedSignedToInt32 => (&[Smi], Int32),
            ChangeInt31ToTaggedSigned | CheckedInt32ToTaggedSigned => (&[Int32], Smi),
            ChangeInt32ToTagged => (&[Int32], Tagged),
            ChangeUint32ToTagged => (&[Uint32], Tagged),
            ChangeFloat64ToTagged => (&[Float64], Tagged),
            ChangeBitToTagged => (&[Bit], Tagged),
            ChangeBitToInt32 => (&[Bit], Int32),
            ChangeInt32ToFloat64 => (&[Int32], Float64),
            ChangeUint32ToFloat64 => (&[Uint32], Float64),
            ChangeFloat64ToInt32 | CheckedFloat64ToInt32(_) | Float64ToUint8Clamped => (&[Float64], Int32),
            CheckedFloat64ToUint32 => (&[Float64], Uint32),
            TruncateFloat64ToWord32 => (&[Float64], Word32),
            TruncateTaggedToWord32 | CheckedTruncateTaggedToWord32 => (&[Tagged], Word32),
            ChangeTaggedToFloat64 | CheckedTaggedToFloat64 | CheckedNumberOrOddballToFloat64 => {
                (&[Tagged], Float64)
            }
            CheckedUint32ToInt32 => (&[Uint32], Int32),
            CheckedTaggedToInt32(_) => (&[Tagged], Int32),

            Check(Class::Smi) => (&[Tagged], Smi),
            Check(_) | CheckMaps { .. } | CheckValue(..) | CheckNotHole => (&[Tagged], Tagged),
            CheckBounds => (&[Int32], Int32),
            DeoptimizeIf(_) => (&[Bit], None),

            Allocate(Allocation::DoubleElements) => (&[Tagged, Tagged, Float64], Tagged),
            Allocate(_) | LoadByStubCache | StringFlatten | Call(_) | Generic(_) => (&[Tagged], Tagged),
            LoadField(access) => (&[Tagged], access.representation),
            StoreField(_) | TransitionElementsKind { .. } | GrowProperties(_) => (&[Tagged], None),
            LoadElement(kind) => (&[Tagged, Int32], Representation::of_element(kind)),
            StoreElement(_) => (&[Tagged, Int32], None),
            ElementIsHole => (&[Tagged, Int32], Bit),
            LoadTypedElement(kind) => (&[Pointer, Int32, Tagged], Representation::of_element(kind)),
            StoreTypedElement(_) => (&[Pointer, Int32, Tagged], None),
            MaybeGrowFastElements => (&[Tagged, Tagged, Int32], Tagged),
            StringCharCodeAt => (&[Tagged, Int32], Int32),
            StringFromCharCode => (&[Word32], Tagged),
            StringConcat => (&[Smi, Tagged], Tagged),
            NumberToString => (&[Tagged], Tagged),
        }
    }
}

//! What each operator does besides computing a value. Passes derive what they may do from this.

use super::{Abstract, Op, Proof, Region};
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub reads: Option<Region>,
    pub writes: Writes,
    /// It may deoptimize before its instruction, and needs the frame state for that.
    pub guards: bool,
    /// It stays where it is, and is never merged with a twin.
    pub pinned: bool,
    /// It stays even if nothing uses its value.
    pub required: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Writes {
    #[default]
    Nothing,
    Regions(SmallVec<[Region; 2]>),
    /// It may run any JavaScript.
    Everything,
}

impl Writes {
    pub fn changes(&self, region: Region) -> bool {
        match self {
            _ if matches!(region, Region::Immutable(_)) => false,
            Writes::Nothing => false,
            Writes::Regions(regions) => regions.contains(&region),
            Writes::Everything => true,
        }
    }

    /// Beyond this many regions a summary is not worth its upkeep.
    const MOST_REGIONS: usize = 64;

    pub fn include(&mut self, other: &Writes) {
        match (&mut *self, other) {
            (Writes::Everything, _) | (_, Writes::Nothing) => {}
            (Writes::Nothing, _) | (_, Writes::Everything) => *self = other.clone(),
            (Writes::Regions(regions), Writes::Regions(more)) => {
                for region in more {
                    if !regions.contains(region) {
                        regions.push(*region);
                    }
                }
                if regions.len() > Self::MOST_REGIONS {
                    *self = Writes::Everything;
                }
            }
        }
    }
}

impl Op {
    pub fn effects(&self) -> Effects {
        use Op::*;
        let pure = Effects::default;
        let pinned = || Effects { pinned: true, ..pure() };
        let fixed = || Effects { required: true, ..pinned() };
        let reads = |region| Effects { reads: Some(region), ..pure() };
        let writes = |regions| Effects { writes: Writes::Regions(regions), ..fixed() };
        // A check also rules out what the interpreter would do with other values, such as call `valueOf`.
        let check = || Effects { guards: true, required: true, ..pure() };
        // These only make sure that their own result is right.
        let checked = || Effects { guards: true, ..pure() };
        match *self {
            Abstract(self::Abstract::Number(..) | self::Abstract::ToBoolean) => pure(),
            Abstract(_) => check(),
            NumberConstant(_) | HeapConstant(_) | SmiConstant(_) | Int32Constant(_) => pure(),
            Uint32Constant(_) | Float64Constant(_) | BitConstant(_) => pure(),
            FrameState(_) | StateValues | TypedStateValues(_) | OptimizedOut => pure(),
            VirtualObject(..) | ObjectReference(_) => pure(),
            Phi | Parameter(_) | OsrValue(_) | Callee | NewTarget | Allocate(_) => pinned(),
            Refine(refinement) => Effects { pinned: refinement.proof != Proof::Guard, ..pure() },
            LoopEntry | Tick | CountTicks(_) | TakeException | Float64Random => fixed(),

            Word32And | Word32Or | Word32Xor | Word32Shl | Word32Sar | Word32Shr | Word32Clz => pure(),
            Int32Add | Int32Sub | Int32Mul | Int32Div | Int32Mod | Uint32Div | Uint32Mod => pure(),
            Int32Min | Int32Max | Int32Abs => pure(),
            Float64Add | Float64Sub | Float64Mul | Float64Div | Float64Neg | Float64Abs | Float64Sqrt => {
                pure()
            }
            Float64RoundDown | Float64RoundUp | Float64RoundTruncate | Float64Round | Float64Fround => pure(),
            Float64Min | Float64Max | Float64SilenceNaN | Float64Call(_) => pure(),
            Word32Equal | Int32LessThan | Int32LessThanOrEqual | Uint32LessThan | Uint32LessThanOrEqual => {
                pure()
            }
            Float64Equal | Float64LessThan | Float64LessThanOrEqual => pure(),
            ReferenceEqual | BooleanNot | ObjectIs(_) => pure(),
            ChangeTaggedSignedToInt32 | ChangeInt31ToTaggedSigned | ChangeInt32ToTagged => pure(),
            ChangeUint32ToTagged | ChangeFloat64ToTagged | ChangeBitToTagged | ChangeTaggedToBit => pure(),
            ChangeBitToInt32 | ChangeInt32ToFloat64 | ChangeUint32ToFloat64 | ChangeFloat64ToInt32 => pure(),
            ChangeTaggedToFloat64 | TruncateFloat64ToWord32 | TruncateTaggedToWord32 => pure(),
            Float64ToUint8Clamped | TruncateFloat64ToBit | TruncateTaggedToBit => pure(),
            StringFlatten | StringCharCodeAt | StringFromCharCode | StringEqual => pure(),
            StringConcat | NumberToString => pure(),

            CheckedInt32Add | CheckedInt32Sub | CheckedInt32Mul(_) | CheckedInt32Div(_) => checked(),
            CheckedInt32Mod(_) => checked(),
            CheckedInt32ToTaggedSigned | CheckedUint32ToInt32 | CheckedFloat64ToInt32(_) => check(),
            CheckedFloat64ToUint32 | CheckedTaggedToInt32(_) | CheckedTaggedToFloat64 => check(),
            CheckedNumberOrOddballToFloat64 | CheckedTruncateTaggedToWord32 => check(),
            Check(_) | CheckValue(..) | CheckNotHole | CheckBounds => check(),
            // Migration changes an object's shape, but no code can have relied on the deprecated one.
            CheckMaps { .. } => Effects { reads: Some(Region::Shape), ..check() },
            DeoptimizeIf(_) | Deoptimize(_) => Effects { guards: true, ..fixed() },

            CompareMaps(_) | HasInPrototypeChain => reads(Region::Shape),
            // It may read any property, so it stays between the stores around it.
            LoadByStubCache => Effects { pinned: true, ..reads(Region::Shape) },
            LoadField(access) => reads(access.region),
            LoadElement(_) | ElementIsHole => reads(Region::Elements),
            LoadTypedElement(_) => reads(Region::TypedElements),
            StoreField(access) => writes(smallvec![access.region]),
            StoreElement(_) => writes(smallvec![Region::Elements]),
            StoreTypedElement(_) => writes(smallvec![Region::TypedElements]),
            MaybeGrowFastElements => writes(smallvec![Region::ElementsPointer]),
            TransitionElementsKind { .. } => writes(smallvec![Region::Shape, Region::ElementsPointer]),
            GrowProperties(_) => writes(smallvec![Region::PropertyArray]),
            Generic(info) if info.harmless => fixed(),
            Call(_) | Generic(_) => Effects { writes: Writes::Everything, ..fixed() },
        }
    }

    /// Whether it calls out, and so needs the frame state for a lazy deopt.
    pub fn is_call(&self) -> bool {
        matches!(self, Op::Call(_) | Op::Generic(_))
    }
}

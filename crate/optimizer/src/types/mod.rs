//! Types: sets of values, ordered by inclusion.
//!
//! A type says which values are possible, never how they are stored: 7 is in `[0, 9]` whether it
//! is a Smi, a heap number or a raw int32.

pub mod arithmetic;
pub(crate) mod rules;
mod values;

use crate::ir::ShapeSet;
use bailout_heap::Value;
use std::fmt;
use std::hash::{Hash, Hasher};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Kinds: u16 {
        /// Whole numbers and the infinities, within the type's range. 0 is here, and -0 is not.
        const INTEGER = 1;
        /// Numbers with a fraction, within the type's range.
        const FRACTION = 1 << 1;
        const MINUS_ZERO = 1 << 2;
        const NAN = 1 << 3;
        const TRUE = 1 << 4;
        const FALSE = 1 << 5;
        const UNDEFINED = 1 << 6;
        const NULL = 1 << 7;
        const STRING = 1 << 8;
        const SYMBOL = 1 << 9;
        /// An object that is no function.
        const OBJECT = 1 << 10;
        const FUNCTION = 1 << 11;
        const HOLE = 1 << 12;
        /// Contexts, backing stores, shapes and the like, which programs never see.
        const INTERNAL = 1 << 13;
        /// A BigInt that fits in 64 bits.
        const BIGINT64 = 1 << 14;
        const LARGE_BIGINT = 1 << 15;

        const RANGED = Self::INTEGER.bits() | Self::FRACTION.bits();
        const NUMBER = Self::RANGED.bits() | Self::MINUS_ZERO.bits() | Self::NAN.bits();
        const BOOLEAN = Self::TRUE.bits() | Self::FALSE.bits();
        const NULLISH = Self::UNDEFINED.bits() | Self::NULL.bits();
        const ODDBALL = Self::BOOLEAN.bits() | Self::NULLISH.bits();
        const BIGINT = Self::BIGINT64.bits() | Self::LARGE_BIGINT.bits();
        const RECEIVER = Self::OBJECT.bits() | Self::FUNCTION.bits();
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    kinds: Kinds,
    /// Bounds the integers and fractions. Without those, `min > max`.
    min: f64,
    max: f64,
    /// The shapes that an object could have when it was made or last checked; `None` for any. A later
    /// store or call may change an object's shape, which is load elimination's to track.
    shapes: Option<ShapeSet>,
}

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

impl Type {
    pub const NONE: Type = Type::of(Kinds::empty());
    pub const ANY: Type = Type::of(Kinds::all());
    /// Anything that a program can hold.
    pub const VALUE: Type = Type::of(Kinds::all().difference(Kinds::HOLE).difference(Kinds::INTERNAL));
    pub const NUMBER: Type = Type::of(Kinds::NUMBER);
    pub const BOOLEAN: Type = Type::of(Kinds::BOOLEAN);
    pub const STRING: Type = Type::of(Kinds::STRING);
    pub const RECEIVER: Type = Type::of(Kinds::RECEIVER);
    pub const INTERNAL: Type = Type::of(Kinds::INTERNAL);
    pub const SMI: Type = Type::integers(Value::SMI_MIN as f64, Value::SMI_MAX as f64);
    pub const UNSIGNED_SMI: Type = Type::integers(0.0, Value::SMI_MAX as f64);
    pub const SIGNED32: Type = Type::integers(i32::MIN as f64, i32::MAX as f64);
    pub const UNSIGNED32: Type = Type::integers(0.0, u32::MAX as f64);
    /// The integers that float64 arithmetic gets exactly right.
    pub const SAFE_INTEGER: Type = Type::integers(-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER);
    /// No backing store has more items than guest memory has bytes.
    pub const LENGTH: Type = Type::integers(0.0, bailout_heap::address_space::HEAP.end as f64);
    pub const SHIFT_COUNT: Type = Type::integers(0.0, 31.0);

    pub const fn of(kinds: Kinds) -> Type {
        let bound = if kinds.intersects(Kinds::RANGED) { f64::INFINITY } else { f64::NEG_INFINITY };
        Type { kinds, min: -bound, max: bound, shapes: None }
    }

    /// The bounds must be whole and in order.
    pub const fn integers(min: f64, max: f64) -> Type {
        Type { kinds: Kinds::INTEGER, min: min + 0.0, max: max + 0.0, shapes: None }
    }

    /// Values of these kinds, with the integers and fractions among them inside the bounds.
    pub fn bounded(kinds: Kinds, min: f64, max: f64) -> Type {
        Type { kinds, min, max, shapes: None }.normalized()
    }

    pub fn of_number(number: f64) -> Type {
        if number.is_nan() {
            Type::of(Kinds::NAN)
        } else if number == 0.0 && number.is_sign_negative() {
            Type::of(Kinds::MINUS_ZERO)
        } else {
            Type::bounded(Kinds::RANGED, number, number)
        }
    }

    pub fn of_oddball(value: Value) -> Type {
        Type::of(ODDBALLS.iter().find(|entry| entry.1 == value).map_or(Kinds::INTERNAL, |entry| entry.0))
    }

    pub fn with_shapes(self, shapes: Option<ShapeSet>) -> Type {
        Type { shapes, ..self }.normalized()
    }

    pub fn kinds(self) -> Kinds {
        self.kinds
    }

    pub fn shapes(self) -> Option<ShapeSet> {
        self.shapes
    }

    /// The least number, counting -0 as 0. Infinity if there is none.
    pub fn min(self) -> f64 {
        if self.maybe(Kinds::MINUS_ZERO) { self.min.min(0.0) } else { self.min }
    }

    pub fn max(self) -> f64 {
        if self.maybe(Kinds::MINUS_ZERO) { self.max.max(0.0) } else { self.max }
    }

    pub fn is_none(self) -> bool {
        self.kinds.is_empty()
    }

    pub fn maybe(self, kinds: Kinds) -> bool {
        self.kinds.intersects(kinds)
    }

    pub fn only(self, kinds: Kinds) -> bool {
        kinds.contains(self.kinds)
    }

    /// Whether every value of this type is in `other`.
    pub fn is(self, other: Type) -> bool {
        let shapes_fit = match (self.shapes, other.shapes) {
            (_, None) => true,
            (None, Some(_)) => !self.maybe(Kinds::RECEIVER),
            (Some(own), Some(others)) => own.is_subset(others),
        };
        self.only(other.kinds) && other.min <= self.min && self.max <= other.max && shapes_fit
    }

    pub fn overlaps(self, other: Type) -> bool {
        !self.intersect(other).is_none()
    }

    pub fn union(self, other: Type) -> Type {
        let shapes = match (self.maybe(Kinds::RECEIVER), other.maybe(Kinds::RECEIVER)) {
            (true, true) => self.shapes.zip(other.shapes).and_then(|(a, b)| a.union(b)),
            _ => self.shapes.or(other.shapes),
        };
        Type {
            kinds: self.kinds | other.kinds,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            shapes,
        }
    }

    /// Where both know shapes, this type's count: they are taken to be the later knowledge.
    pub fn intersect(self, other: Type) -> Type {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        Type { kinds: self.kinds & other.kinds, min, max, shapes: self.shapes.or(other.shapes) }.normalized()
    }

    pub fn without(self, kinds: Kinds) -> Type {
        Type { kinds: self.kinds - kinds, ..self }.normalized()
    }

    pub fn or(self, kinds: Kinds) -> Type {
        self.union(Type::of(kinds))
    }

    /// The type after -0 is replaced by 0.
    pub fn zeros_identified(self) -> Type {
        if self.maybe(Kinds::MINUS_ZERO) {
            self.without(Kinds::MINUS_ZERO).union(Type::of_number(0.0))
        } else {
            self
        }
    }

    pub fn as_number(self) -> Option<f64> {
        match self.kinds {
            Kinds::NAN => Some(f64::NAN),
            Kinds::MINUS_ZERO => Some(-0.0),
            Kinds::INTEGER | Kinds::FRACTION if self.min == self.max => Some(self.min),
            _ => None,
        }
    }

    pub fn as_oddball(self) -> Option<Value> {
        ODDBALLS.iter().find(|entry| entry.0 == self.kinds).map(|entry| entry.1)
    }

    pub fn as_boolean(self) -> Option<bool> {
        self.as_oddball().filter(|_| self.only(Kinds::BOOLEAN)).map(|value| value == Value::TRUE)
    }

    /// The type of a test that can have these outcomes.
    pub fn boolean(can_be_true: bool, can_be_false: bool) -> Type {
        let mut kinds = Kinds::empty();
        kinds.set(Kinds::TRUE, can_be_true);
        kinds.set(Kinds::FALSE, can_be_false);
        Type::of(kinds)
    }

    pub fn truthy_part(self) -> Type {
        let rest = self.without(Kinds::FALSE | Kinds::NULLISH | Kinds::NAN | Kinds::MINUS_ZERO);
        if rest.maybe(Kinds::FRACTION) {
            return rest;
        }
        let min = if rest.min == 0.0 { 1.0 } else { rest.min };
        let max = if rest.max == 0.0 { -1.0 } else { rest.max };
        Type { min, max, ..rest }.normalized()
    }

    pub fn falsy_part(self) -> Type {
        let kinds =
            Kinds::FALSE | Kinds::NULLISH | Kinds::NAN | Kinds::MINUS_ZERO | Kinds::STRING | Kinds::BIGINT64;
        self.intersect(Type::of_number(0.0).or(kinds))
    }

    /// Moves each bound that has changed since `previous` out to the next of a few limits, so that
    /// typing a loop ends after a few rounds instead of one for each iteration.
    pub fn widened(self, previous: Type) -> Type {
        if !previous.maybe(Kinds::RANGED) {
            return self;
        }
        let coarse = self.coarsened();
        let min = if self.min < previous.min { coarse.min } else { self.min };
        let max = if self.max > previous.max { coarse.max } else { self.max };
        Type { min, max, ..self }
    }

    /// Forgets a range, but for which machine integers it fits.
    pub fn coarsened(self) -> Type {
        if !self.maybe(Kinds::RANGED) {
            return self;
        }
        let limits = [Type::UNSIGNED_SMI, Type::SMI, Type::SIGNED32, Type::UNSIGNED32, Type::SAFE_INTEGER];
        let min = limits.iter().map(|limit| limit.min).find(|&min| min <= self.min);
        let max = limits.iter().map(|limit| limit.max).find(|&max| max >= self.max);
        Type { min: min.unwrap_or(f64::NEG_INFINITY), max: max.unwrap_or(f64::INFINITY), ..self }
    }

    /// Gives each set of values one spelling, so that `is` and `==` can go field by field.
    fn normalized(mut self) -> Type {
        if self.min.ceil() > self.max.floor() {
            self.kinds -= Kinds::INTEGER;
        }
        if self.min > self.max || (self.min == self.max && self.min == self.min.floor()) {
            self.kinds -= Kinds::FRACTION;
        }
        (self.min, self.max) = match self.kinds & Kinds::RANGED {
            Kinds::INTEGER => (self.min.ceil() + 0.0, self.max.floor() + 0.0),
            ranged if ranged.is_empty() => (f64::INFINITY, f64::NEG_INFINITY),
            _ => (self.min + 0.0, self.max + 0.0),
        };
        self.shapes = self.shapes.filter(|_| self.kinds.intersects(Kinds::RECEIVER));
        self
    }

    fn identity(&self) -> (Kinds, u64, u64, Option<ShapeSet>) {
        (self.kinds, self.min.to_bits(), self.max.to_bits(), self.shapes)
    }
}

const ODDBALLS: [(Kinds, Value); 5] = [
    (Kinds::TRUE, Value::TRUE),
    (Kinds::FALSE, Value::FALSE),
    (Kinds::UNDEFINED, Value::UNDEFINED),
    (Kinds::NULL, Value::NULL),
    (Kinds::HOLE, Value::HOLE),
];

macro_rules! types_of_one_number {
    ($($Number:ty),+) => {$(
        impl From<$Number> for Type {
            fn from(number: $Number) -> Type {
                Type::of_number(number.into())
            }
        }
    )+};
}

types_of_one_number!(f64, i32, u32);

impl From<bool> for Type {
    fn from(truth: bool) -> Type {
        Type::boolean(truth, !truth)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// Leaves the shapes out, since only the runtime can name them.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if Type::VALUE.is(self.with_shapes(None)) {
            return f.write_str("Any");
        }
        let mut parts = Vec::new();
        let mut rest = self.kinds - Kinds::RANGED;
        let ranged = self.intersect(Type::of(Kinds::RANGED));
        let named = [(Type::SMI, "Signed31"), (Type::SIGNED32, "Signed32"), (Type::UNSIGNED32, "Unsigned32")];
        let bound = |number: f64| ryu_js::Buffer::new().format(number).to_owned();
        if Type::NUMBER.is(*self) {
            parts.push("Number".to_owned());
            rest -= Kinds::NUMBER;
        } else if let Some((_, name)) = named.iter().find(|entry| entry.0 == ranged) {
            parts.push((*name).to_owned());
        } else if let Some(number) = ranged.as_number() {
            parts.push(bound(number));
        } else if !ranged.is_none() {
            let prefix = if ranged.maybe(Kinds::FRACTION) { "Real" } else { "" };
            parts.push(format!("{prefix}[{}, {}]", bound(self.min), bound(self.max)));
        }
        for (kinds, name) in KIND_NAMES {
            if rest.contains(kinds) {
                parts.push(name.to_owned());
                rest -= kinds;
            }
        }
        f.write_str(&if parts.is_empty() { "None".to_owned() } else { parts.join(" | ") })
    }
}

const KIND_NAMES: [(Kinds, &str); 17] = [
    (Kinds::MINUS_ZERO, "-0"),
    (Kinds::NAN, "NaN"),
    (Kinds::BOOLEAN, "Boolean"),
    (Kinds::TRUE, "true"),
    (Kinds::FALSE, "false"),
    (Kinds::UNDEFINED, "undefined"),
    (Kinds::NULL, "null"),
    (Kinds::STRING, "String"),
    (Kinds::SYMBOL, "Symbol"),
    (Kinds::BIGINT, "BigInt"),
    (Kinds::BIGINT64, "BigInt64"),
    (Kinds::LARGE_BIGINT, "LargeBigInt"),
    (Kinds::RECEIVER, "Receiver"),
    (Kinds::OBJECT, "Object"),
    (Kinds::FUNCTION, "Function"),
    (Kinds::HOLE, "hole"),
    (Kinds::INTERNAL, "Internal"),
];

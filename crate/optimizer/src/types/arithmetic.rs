//! The type of each number operation's result, from the types of its operands.

use super::{Kinds, Type};
use crate::ir::NumberOp;
use bailout_speculation::number::to_int32;

const INFINITY: f64 = f64::INFINITY;

/// A unary operation ignores `right`.
pub fn result_type(op: NumberOp, left: Type, right: Type) -> Type {
    let (a, b) = (left.intersect(Type::NUMBER), right.intersect(Type::NUMBER));
    if a.is_none() || b.is_none() {
        return Type::NONE;
    }
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => op.evaluate(a, b),
        _ => op.type_rule(a, b),
    }
}

/// What `value < bound` and its like prove about the value. If the comparison `held`, neither side
/// is NaN; if this is the opposite of one that failed, either may be.
pub fn compared(value: Type, bound: Type, below: bool, strict: bool, held: bool) -> Type {
    if !held && bound.maybe(Kinds::NAN) {
        return Type::NUMBER;
    }
    let step = strict && !value.maybe(Kinds::FRACTION);
    let (min, max) = match (below, step) {
        (true, true) => (-INFINITY, bound.max().ceil() - 1.0),
        (true, false) => (-INFINITY, bound.max()),
        (false, true) => (bound.min().floor() + 1.0, INFINITY),
        (false, false) => (bound.min(), INFINITY),
    };
    let special = flag(Kinds::MINUS_ZERO, min <= 0.0 && 0.0 <= max) | flag(Kinds::NAN, !held);
    Type::bounded(value.kinds() & (Kinds::RANGED | special), min, max)
}

/// What being equal to a number of this type proves.
pub fn equal_to(other: Type) -> Type {
    ordinary(other).or(flag(Kinds::MINUS_ZERO, maybe_zero(other)))
}

fn flag(kinds: Kinds, present: bool) -> Kinds {
    if present { kinds } else { Kinds::empty() }
}

/// Without NaN, and with -0 as 0.
pub(crate) fn ordinary(ty: Type) -> Type {
    ty.zeros_identified().intersect(Type::of(Kinds::RANGED))
}

fn maybe_zero(ty: Type) -> bool {
    ordinary(ty).overlaps(Type::of_number(0.0))
}

fn maybe_infinite(ty: Type) -> bool {
    ty.min() == -INFINITY || ty.max() == INFINITY
}

fn maybe_negative(ty: Type) -> bool {
    ty.min() < 0.0 || ty.maybe(Kinds::MINUS_ZERO)
}

/// The result of an operation that is NaN if an operand is, and whole if both are.
fn combine(a: Type, b: Type, (min, max): (f64, f64), minus_zero: bool, nan: bool) -> Type {
    if ordinary(a).is_none() || ordinary(b).is_none() {
        return Type::of(Kinds::NAN);
    }
    let inherited = (a.kinds() | b.kinds()) & (Kinds::FRACTION | Kinds::NAN);
    let special = flag(Kinds::MINUS_ZERO, minus_zero) | flag(Kinds::NAN, nan);
    Type::bounded(Kinds::INTEGER | inherited | special, min, max)
}

/// The bounds of an operation that is monotonic in each operand: they lie at the corners.
fn corners(a: Type, b: Type, operation: impl Fn(f64, f64) -> f64) -> (f64, f64) {
    let results = [(a.min(), b.min()), (a.min(), b.max()), (a.max(), b.min()), (a.max(), b.max())];
    let results = results.map(|(a, b)| operation(a, b));
    let numbers = results.into_iter().filter(|result| !result.is_nan());
    (numbers.clone().fold(INFINITY, f64::min), numbers.fold(-INFINITY, f64::max))
}

pub(crate) fn add(a: Type, b: Type) -> Type {
    let opposed = |a: Type, b: Type| a.max() == INFINITY && b.min() == -INFINITY;
    let minus_zero = a.maybe(Kinds::MINUS_ZERO) && b.maybe(Kinds::MINUS_ZERO);
    combine(a, b, corners(a, b, |a, b| a + b), minus_zero, opposed(a, b) || opposed(b, a))
}

pub(crate) fn negate(a: Type) -> Type {
    let zero = a.overlaps(Type::of_number(0.0));
    combine(a, a, (-a.max(), -a.min()), zero, false)
}

pub(crate) fn multiply(a: Type, b: Type) -> Type {
    // A zero keeps a sign, and so does a product of fractions that is too small to hold.
    let tiny = a.maybe(Kinds::FRACTION) && b.maybe(Kinds::FRACTION);
    let negative_zero = |a: Type, b: Type| {
        ((tiny || a.overlaps(Type::of_number(0.0))) && maybe_negative(b))
            || (a.maybe(Kinds::MINUS_ZERO) && b.max() >= 0.0)
    };
    let nan = (maybe_zero(a) && maybe_infinite(b)) || (maybe_zero(b) && maybe_infinite(a));
    // Zero times infinity is NaN, but zero times the finite numbers next to that corner is zero.
    let bounds = corners(a, b, |a, b| if a == 0.0 || b == 0.0 { 0.0 } else { a * b });
    combine(a, b, bounds, negative_zero(a, b) || negative_zero(b, a), nan)
}

pub(crate) fn divide(a: Type, b: Type) -> Type {
    let nan = (maybe_zero(a) && maybe_zero(b)) || (maybe_infinite(a) && maybe_infinite(b));
    let bounds = if b.min() >= 1.0 { (a.min().min(0.0), a.max().max(0.0)) } else { (-INFINITY, INFINITY) };
    combine(
        a.union(Type::bounded(Kinds::FRACTION, 0.0, 1.0)),
        b,
        bounds,
        maybe_negative(a) || maybe_negative(b),
        nan,
    )
}

pub(crate) fn remainder(a: Type, b: Type) -> Type {
    let whole = !a.maybe(Kinds::FRACTION) && !b.maybe(Kinds::FRACTION);
    let limit = (b.max().max(-b.min()) - if whole { 1.0 } else { 0.0 }).max(0.0);
    let bounds = (a.min().max(-limit).min(0.0), a.max().min(limit).max(0.0));
    combine(a, b, bounds, maybe_negative(a), maybe_zero(b) || maybe_infinite(a))
}

pub(crate) fn absolute(a: Type) -> Type {
    let least = a.min().max(-a.max()).max(0.0);
    Type::bounded(ordinary(a).kinds(), least, a.max().max(-a.min())).or(a.kinds() & Kinds::NAN)
}

pub(crate) fn square_root(a: Type) -> Type {
    let special = a.kinds() & (Kinds::MINUS_ZERO | Kinds::NAN) | flag(Kinds::NAN, a.min() < 0.0);
    Type::bounded(Kinds::RANGED, 0.0, a.max().max(0.0).sqrt()).or(special)
}

pub(crate) fn wrapping_product(a: Type, b: Type) -> Type {
    let product = multiply(as_int32(a), as_int32(b)).zeros_identified();
    if product.is(Type::SIGNED32) { product } else { Type::SIGNED32 }
}

pub(crate) fn round(a: Type, rounds_up: bool) -> Type {
    let minus_zero = rounds_up && a.maybe(Kinds::FRACTION) && a.min() < 0.0;
    let kinds = a.kinds() & (Kinds::NAN | Kinds::MINUS_ZERO) | flag(Kinds::MINUS_ZERO, minus_zero);
    let max = if rounds_up { a.max().ceil() } else { a.max().floor() };
    Type::bounded(Kinds::INTEGER | kinds, a.min().floor(), max)
}

pub(crate) fn extreme(a: Type, b: Type, pick: fn(f64, f64) -> f64) -> Type {
    let bounds = (pick(a.min(), b.min()), pick(a.max(), b.max()));
    let minus_zero = a.union(b).maybe(Kinds::MINUS_ZERO) && bounds.0 <= 0.0 && 0.0 <= bounds.1;
    combine(a, b, bounds, minus_zero, false)
}

/// The type after ToInt32 or ToUint32, whichever has the range `whole`.
fn wrap(a: Type, whole: Type) -> Type {
    let a = if a.maybe(Kinds::NAN) { a.union(Type::of_number(0.0)) } else { a };
    let truncated = Type::integers(a.min().trunc(), a.max().trunc());
    if truncated.is(whole) { truncated } else { whole }
}

pub(crate) fn as_int32(a: Type) -> Type {
    wrap(a, Type::SIGNED32)
}

pub(crate) fn and(a: Type, b: Type) -> Type {
    match (a.min() >= 0.0, b.min() >= 0.0) {
        (true, true) => Type::integers(0.0, a.max().min(b.max())),
        (true, false) => Type::integers(0.0, a.max()),
        (false, true) => Type::integers(0.0, b.max()),
        (false, false) => envelope(a.union(b)),
    }
}

pub(crate) fn or(a: Type, b: Type) -> Type {
    match (a.as_number(), b.as_number()) {
        (_, Some(0.0)) => a,
        (Some(0.0), _) => b,
        _ => envelope(a.union(b)),
    }
}

/// All integers with no more significant bits than these have.
fn envelope(a: Type) -> Type {
    let magnitude = a.max().max(-a.min() - 1.0) as u64;
    let size = (magnitude + 1).next_power_of_two() as f64;
    Type::integers(if a.min() < 0.0 { -size } else { 0.0 }, size - 1.0)
}

pub(crate) fn shift_left(value: Type, count: Type) -> Type {
    shift(as_int32(value), count, Type::SIGNED32, |value, scale| value * scale)
}

/// `whole` is the range of the word as the shift reads it: signed or unsigned.
pub(crate) fn shift_right(value: Type, count: Type, whole: Type) -> Type {
    shift(wrap(value, whole), count, whole, |value, scale| (value / scale).floor())
}

fn shift(value: Type, count: Type, whole: Type, scale: fn(f64, f64) -> f64) -> Type {
    let count = match count.as_number() {
        Some(count) => Type::of_number((to_int32(count) & 31).into()),
        None => wrap(count, Type::SHIFT_COUNT),
    };
    let (min, max) = corners(value, count, |value, count| scale(value, (1u32 << count as u32).into()));
    Some(Type::integers(min, max)).filter(|result| result.is(whole)).unwrap_or(whole)
}

//! SSE results, on bit patterns. Neither Rust nor wasm says which NaN an operation yields, so
//! every NaN here is built by x86's rules and not taken from the host.

use std::cmp::Ordering;

use crate::Flags;

/// The bit that tells a quiet NaN from a signalling one.
pub const QUIET: u64 = 1 << 51;
/// What an invalid operation such as 0 / 0 yields.
pub const DEFAULT_NAN: u64 = 0xfff8 << 48;
/// What a conversion yields when the integer does not fit.
pub const INDEFINITE_INTEGER: u32 = 1 << 31;

#[inline(always)]
pub fn arithmetic(left: u64, right: u64, operation: impl Fn(f64, f64) -> f64) -> u64 {
    let result = operation(f64::from_bits(left), f64::from_bits(right));
    if result.is_nan() { resulting_nan(left, right) } else { result.to_bits() }
}

#[cold]
fn resulting_nan(left: u64, right: u64) -> u64 {
    [left, right]
        .into_iter()
        .find(|&bits| f64::from_bits(bits).is_nan())
        .map_or(DEFAULT_NAN, |nan| nan | QUIET)
}

/// `minsd` and `maxsd` take the right operand on a tie or a NaN.
#[inline(always)]
pub fn choose(left: u64, right: u64, prefers_left: impl Fn(f64, f64) -> bool) -> u64 {
    if prefers_left(f64::from_bits(left), f64::from_bits(right)) { left } else { right }
}

pub fn round(value: u64, mode: u32) -> u64 {
    arithmetic(value, value, |value, _| match mode & 7 {
        1 => value.floor(),
        2 => value.ceil(),
        3 => value.trunc(),
        // From 4 on the mode is that of MXCSR, which no supported instruction changes.
        _ => value.round_ties_even(),
    })
}

#[inline(always)]
pub fn compare(left: u64, right: u64) -> Flags {
    match f64::from_bits(left).partial_cmp(&f64::from_bits(right)) {
        Some(Ordering::Greater) => Flags::empty(),
        Some(Ordering::Less) => Flags::CARRY,
        Some(Ordering::Equal) => Flags::ZERO,
        None => Flags::CARRY | Flags::ZERO | Flags::PARITY,
    }
}

#[inline(always)]
pub fn truncate(value: f64) -> u32 {
    if value.abs() < f64::from(INDEFINITE_INTEGER) { value as i32 as u32 } else { INDEFINITE_INTEGER }
}

pub fn narrow(bits: u64) -> u32 {
    let value = f64::from_bits(bits);
    if value.is_nan() {
        (bits >> 32) as u32 & 1 << 31 | 0x7fc0_0000 | (bits >> 29) as u32 & 0x3f_ffff
    } else {
        (value as f32).to_bits()
    }
}

pub fn widen(bits: u32) -> u64 {
    let value = f32::from_bits(bits);
    if value.is_nan() {
        u64::from(bits >> 31) << 63 | 0x7ff8 << 48 | u64::from(bits & 0x3f_ffff) << 29
    } else {
        f64::from(value).to_bits()
    }
}

#[inline(always)]
pub fn with_lane(vector: u64, lane: u32, value: u32) -> u64 {
    vector & !(0xffff_ffff << (lane * 32)) | u64::from(value) << (lane * 32)
}

pub fn equal_lanes(left: u64, right: u64) -> u64 {
    [0xffff_ffff, 0xffff_ffff << 32].into_iter().filter(|lane| (left ^ right) & lane == 0).sum()
}

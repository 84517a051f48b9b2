//! Integer results and their flags, for operands of `bits` bits extended with zeros.
//!
//! Where x86 leaves a flag undefined, it gets the value that the same formula gives in the defined
//! cases. The translator does likewise.

use crate::Flags;

#[inline(always)]
pub fn add(left: u32, right: u32, carry: bool, bits: u32) -> (u32, Flags) {
    let sum = u64::from(left) + u64::from(right) + u64::from(carry);
    let result = sum as u32;
    with_flags(result, bits, sum >> bits != 0, top_bit((left ^ result) & (right ^ result), bits))
}

#[inline(always)]
pub fn subtract(left: u32, right: u32, borrow: bool, bits: u32) -> (u32, Flags) {
    let difference = i64::from(left) - i64::from(right) - i64::from(borrow);
    let result = difference as u32;
    with_flags(result, bits, difference < 0, top_bit((left ^ right) & (left ^ result), bits))
}

#[inline(always)]
pub fn logical(result: u32, bits: u32) -> (u32, Flags) {
    with_flags(result, bits, false, false)
}

#[inline(always)]
pub fn with_carry((result, flags): (u32, Flags), carry: bool) -> (u32, Flags) {
    (result, flags.difference(Flags::CARRY) | Flags::CARRY.when(carry))
}

#[inline(always)]
pub fn multiply(left: u32, right: u32) -> (u32, Flags) {
    let (result, overflow) = (left as i32).overflowing_mul(right as i32);
    with_flags(result as u32, 32, overflow, overflow)
}

pub fn multiply_wide(left: u32, right: u32, is_signed: bool) -> (u64, Flags) {
    if is_signed {
        return ((i64::from(left as i32) * i64::from(right as i32)) as u64, multiply(left, right).1);
    }
    let product = u64::from(left) * u64::from(right);
    let overflow = product >> 32 != 0;
    (product, with_flags(product as u32, 32, overflow, overflow).1)
}

/// The quotient and the remainder, or `None` for a divide error.
pub fn divide(dividend: u64, divisor: u32, is_signed: bool) -> Option<(u32, u32)> {
    if is_signed {
        let (dividend, divisor) = (dividend as i64, i64::from(divisor as i32));
        let quotient = i32::try_from(dividend.checked_div(divisor)?).ok()?;
        Some((quotient as u32, (dividend % divisor) as u32))
    } else {
        let quotient = u32::try_from(dividend.checked_div(divisor.into())?).ok()?;
        Some((quotient, (dividend % u64::from(divisor)) as u32))
    }
}

// Counts are from 1 to 31.

#[inline(always)]
pub fn shift_left(value: u32, count: u32, bits: u32) -> (u32, Flags) {
    let (result, carry) = (value << count, top_bit(value << (count - 1), bits));
    with_flags(result, bits, carry, top_bit(result, bits) != carry)
}

#[inline(always)]
pub fn shift_right(value: u32, count: u32, bits: u32) -> (u32, Flags) {
    with_flags(value >> count, bits, value >> (count - 1) & 1 != 0, top_bit(value, bits))
}

#[inline(always)]
pub fn shift_right_signed(value: u32, count: u32, bits: u32) -> (u32, Flags) {
    let value = signed(value, bits);
    with_flags((value >> count) as u32, bits, value >> (count - 1) & 1 != 0, false)
}

pub fn rotate_left(value: u32, count: u32, bits: u32, before: Flags) -> (u32, Flags) {
    let result = repeated(value, bits).rotate_left(count);
    let carry = result & 1 != 0;
    (result, rotation_flags(before, carry, top_bit(result, bits) != carry))
}

pub fn rotate_right(value: u32, count: u32, bits: u32, before: Flags) -> (u32, Flags) {
    let result = repeated(value, bits).rotate_right(count);
    (result, rotation_flags(before, top_bit(result, bits), top_bit(result ^ result << 1, bits)))
}

/// A word full of copies of a narrow value rotates as that value does.
fn repeated(value: u32, bits: u32) -> u32 {
    value * (u32::MAX / (u32::MAX >> (32 - bits)))
}

fn rotation_flags(before: Flags, carry: bool, overflow: bool) -> Flags {
    before.difference(Flags::CARRY | Flags::OVERFLOW)
        | Flags::CARRY.when(carry)
        | Flags::OVERFLOW.when(overflow)
}

#[inline(always)]
pub fn signed(value: u32, bits: u32) -> i32 {
    (value << (32 - bits)) as i32 >> (32 - bits)
}

#[inline(always)]
fn top_bit(value: u32, bits: u32) -> bool {
    value >> (bits - 1) & 1 != 0
}

#[inline(always)]
fn with_flags(result: u32, bits: u32, carry: bool, overflow: bool) -> (u32, Flags) {
    let flags = Flags::CARRY.when(carry)
        | Flags::PARITY.when((result as u8).count_ones().is_multiple_of(2))
        | Flags::ZERO.when(result << (32 - bits) == 0)
        | Flags::SIGN.when(top_bit(result, bits))
        | Flags::OVERFLOW.when(overflow);
    (result, flags)
}

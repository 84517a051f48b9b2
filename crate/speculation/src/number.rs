//! Arithmetic in which JavaScript differs from Rust.

/// The number modulo 2^32, as a signed integer.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    const TWO_TO_THE_63: f64 = 9_223_372_036_854_775_808.0;
    if number.abs() < TWO_TO_THE_63 {
        return number as i64 as i32;
    }
    // The remainder of an infinity or of NaN is NaN, which the cast makes 0.
    libm::fmod(number, 4_294_967_296.0) as i64 as i32
}

/// The `%` operator.
pub fn modulus(dividend: f64, divisor: f64) -> f64 {
    // Dividing integers is many times faster than the general way, which works bit by bit.
    const EXACT: f64 = 9_007_199_254_740_992.0;
    let (whole_dividend, whole_divisor) = (dividend as i64, divisor as i64);
    let are_integers = whole_dividend as f64 == dividend && whole_divisor as f64 == divisor;
    if are_integers && whole_divisor != 0 && dividend.abs() <= EXACT && divisor.abs() <= EXACT {
        return ((whole_dividend % whole_divisor) as f64).copysign(dividend);
    }
    libm::fmod(dividend, divisor)
}

/// The `**` operator.
pub fn power(base: f64, exponent: f64) -> f64 {
    if exponent.is_nan() || (base.abs() == 1.0 && exponent.is_infinite()) {
        f64::NAN
    } else {
        libm::pow(base, exponent)
    }
}

/// libm misses e itself by one unit in the last place.
pub(crate) fn exp(number: f64) -> f64 {
    if number == 1.0 { std::f64::consts::E } else { libm::exp(number) }
}

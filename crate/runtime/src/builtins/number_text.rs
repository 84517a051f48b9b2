//! Numbers to text and back, exactly as the specification has it.

use std::ops::{Range, RangeInclusive};

/// The shortest decimal that reads back as the same number.
pub fn number_to_string(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}

/// The decimal digits of an integer of at most 32 bits, signed or not.
#[inline]
pub fn integer_units(integer: i64, room: &mut [u16; 11]) -> &[u16] {
    let (mut start, mut rest) = (room.len(), integer.unsigned_abs() as u32);
    while start == room.len() || rest != 0 {
        start -= 1;
        room[start] = u16::from(b'0') + (rest % 10) as u16;
        rest /= 10;
    }
    if integer < 0 {
        start -= 1;
        room[start] = b'-'.into();
    }
    &room[start..]
}

/// `Number(text)`.
pub fn string_to_number(text: &[u16]) -> f64 {
    // Most are small integers.
    if text.len() < 10 && text.iter().all(|unit| matches!(unit, 0x30..=0x39)) {
        return text.iter().fold(0, |number, &digit| number * 10 + u32::from(digit - 0x30)).into();
    }
    let text = trim_end(trim_start(text));
    let radix = match text {
        [] => return 0.0,
        [0x30, letter, _, ..] => radix_of_prefix(*letter),
        _ => None,
    };
    let (number, used) = match radix {
        Some(radix) => {
            let (number, used) = integer_prefix(&text[2..], radix);
            (number, used + 2)
        }
        None => decimal_prefix(text),
    };
    if used == text.len() { number } else { f64::NAN }
}

pub fn parse_float(text: &[u16]) -> f64 {
    decimal_prefix(trim_start(text)).0
}

/// A radix of 0 means decimal, or hexadecimal after `0x`.
pub fn parse_int(text: &[u16], radix: i32) -> f64 {
    let (sign, text) = split_sign(trim_start(text));
    let magnitude = match (radix, text) {
        (0 | 16, [0x30, letter, digits @ ..]) if radix_of_prefix(*letter) == Some(16) => {
            integer_prefix(digits, 16).0
        }
        (0, _) => integer_prefix(text, 10).0,
        (2..=36, _) => integer_prefix(text, radix as u32).0,
        _ => f64::NAN,
    };
    sign * magnitude
}

/// White space and line terminators.
pub fn is_whitespace(unit: u16) -> bool {
    matches!(
        unit,
        0x09..=0x0d | 0x20 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff
    )
}

pub fn trim_start(text: &[u16]) -> &[u16] {
    &text[text.iter().take_while(|&&unit| is_whitespace(unit)).count()..]
}

pub fn trim_end(text: &[u16]) -> &[u16] {
    &text[..text.len() - text.iter().rev().take_while(|&&unit| is_whitespace(unit)).count()]
}

pub fn to_fixed(number: f64, fraction_digits: usize) -> String {
    if !number.is_finite() || number.abs() >= 1e21 {
        return number_to_string(number);
    }
    // Rust rounds as JavaScript does but for a tie, and only a number with so few binary places can be one.
    if libm::ldexp(number, fraction_digits as i32 + 1).fract() != 0.0 {
        return format!("{number:.fraction_digits$}");
    }
    let mut decimal = Decimal::read(&format!("{:.*e}", fraction_digits + 22, number.abs()));
    decimal.round_to(decimal.point + fraction_digits as i32);
    format!("{}{}", sign_of(number), decimal.positional(fraction_digits))
}

/// Without a count, as many digits as it takes to identify the number.
pub fn to_exponential(number: f64, fraction_digits: Option<usize>) -> String {
    let mut decimal =
        if fraction_digits.is_some() { Decimal::exact(number) } else { Decimal::shortest(number) };
    let fraction_digits = fraction_digits.unwrap_or(decimal.digits.len().saturating_sub(1));
    decimal.round_to(fraction_digits as i32 + 1);
    let exponent = decimal.point - 1;
    decimal.point = 1;
    format!("{}{}e{exponent:+}", sign_of(number), decimal.positional(fraction_digits))
}

pub fn to_precision(number: f64, precision: usize) -> String {
    let mut decimal = Decimal::exact(number);
    decimal.round_to(precision as i32);
    if decimal.point < -5 || decimal.point > precision as i32 {
        return to_exponential(number, Some(precision - 1));
    }
    format!("{}{}", sign_of(number), decimal.positional((precision as i32 - decimal.point) as usize))
}

/// As the en-US locale writes it: `1,234.568`.
pub fn to_english(number: f64, fraction_digits: RangeInclusive<usize>, grouped: bool) -> String {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    if !number.is_finite() {
        return if number.is_nan() { "NaN".to_owned() } else { format!("{sign}∞") };
    }
    let mut decimal = Decimal::shortest(number);
    decimal.round_to(decimal.point + *fraction_digits.end() as i32);
    let needed = (decimal.digits.len() as i32 - decimal.point).max(0) as usize;
    let text = decimal.positional(needed.max(*fraction_digits.start()));
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    format!("{sign}{}{fraction}", if grouped { in_thousands(whole) } else { whole.to_owned() })
}

pub fn in_thousands(digits: &str) -> String {
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// The fraction gets digits until it can be told from the neighbouring float64.
pub fn to_radix(number: f64, radix: u32) -> String {
    if radix == 10 || !number.is_finite() {
        return number_to_string(number);
    }
    let base = f64::from(radix);
    let magnitude = number.abs();
    let mut whole = f64::floor(magnitude);
    let mut fraction = magnitude - whole;
    let mut tolerance = ((magnitude.next_up() - magnitude) / 2.0).max(f64::from_bits(1));
    let mut fraction_digits: Vec<u32> = Vec::new();
    while fraction >= tolerance {
        fraction *= base;
        tolerance *= base;
        let digit = fraction as u32;
        fraction_digits.push(digit);
        fraction -= f64::from(digit);
        let nearer_above = fraction > 0.5 || (fraction == 0.5 && digit % 2 == 1);
        if nearer_above && fraction + tolerance > 1.0 {
            while fraction_digits.pop_if(|digit| *digit == radix - 1).is_some() {}
            match fraction_digits.last_mut() {
                Some(digit) => *digit += 1,
                None => whole += 1.0,
            }
            break;
        }
    }

    let mut whole_digits = Vec::new();
    while whole / base >= (1u64 << 53) as f64 {
        whole /= base;
        whole_digits.push(0);
    }
    while whole > 0.0 || whole_digits.is_empty() {
        let digit = libm::fmod(whole, base);
        whole_digits.push(digit as u32);
        whole = (whole - digit) / base;
    }
    let character = |&digit: &u32| char::from_digit(digit, radix);
    let mut text = sign_of(number).to_owned();
    text.extend(whole_digits.iter().rev().filter_map(character));
    if !fraction_digits.is_empty() {
        text.push('.');
        text.extend(fraction_digits.iter().filter_map(character));
    }
    text
}

fn sign_of(number: f64) -> &'static str {
    if number < 0.0 { "-" } else { "" }
}

/// A magnitude in decimal. Rust's formatting rounds ties to even, and JavaScript's rounds them up.
struct Decimal {
    /// ASCII, with no zero at either end.
    digits: Vec<u8>,
    /// How many digits stand before the point.
    point: i32,
}

impl Decimal {
    /// No float64 has more significant digits than this.
    const MOST_DIGITS: usize = 767;

    fn exact(number: f64) -> Decimal {
        Self::read(&format!("{:.*e}", Self::MOST_DIGITS, number.abs()))
    }

    fn shortest(number: f64) -> Decimal {
        Self::read(&number_to_string(number.abs()))
    }

    fn read(text: &str) -> Decimal {
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        let all_digits = mantissa.replace('.', "");
        let significant = all_digits.trim_start_matches('0');
        let leading_zeros = all_digits.len() - significant.len();
        let point = mantissa.find('.').unwrap_or(mantissa.len()) as i32 - leading_zeros as i32;
        Decimal {
            digits: significant.trim_end_matches('0').into(),
            point: point + exponent.parse().unwrap_or(0),
        }
    }

    fn round_to(&mut self, significant_digits: i32) {
        let rounds_up = self.digit(significant_digits) >= b'5';
        self.digits.truncate(significant_digits.max(0) as usize);
        let droppable = if rounds_up { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == droppable).is_some() {}
        match self.digits.last_mut() {
            Some(digit) => *digit += u8::from(rounds_up),
            None if rounds_up => {
                self.digits.push(b'1');
                self.point += 1;
            }
            None => self.point = 1,
        }
    }

    fn digit(&self, position: i32) -> u8 {
        usize::try_from(position)
            .ok()
            .and_then(|position| self.digits.get(position))
            .map_or(b'0', |&digit| digit)
    }

    fn positional(&self, fraction_digits: usize) -> String {
        let digits = |positions: Range<i32>| positions.map(|position| char::from(self.digit(position)));
        let whole = digits((self.point - 1).min(0)..self.point);
        let fraction = digits(self.point..self.point + fraction_digits as i32);
        whole.chain((fraction_digits > 0).then_some('.')).chain(fraction).collect()
    }
}

fn radix_of_prefix(letter: u16) -> Option<u32> {
    match u8::try_from(letter).ok()?.to_ascii_lowercase() {
        b'x' => Some(16),
        b'o' => Some(8),
        b'b' => Some(2),
        _ => None,
    }
}

fn split_sign(text: &[u16]) -> (f64, &[u16]) {
    match text {
        [0x2d, rest @ ..] => (-1.0, rest),
        [0x2b, rest @ ..] => (1.0, rest),
        _ => (1.0, text),
    }
}

/// The value of the leading digits, NaN if there are none, and how many they are.
fn integer_prefix(text: &[u16], radix: u32) -> (f64, usize) {
    let digits = text.iter().map_while(|&unit| char::from_u32(unit.into())?.to_digit(radix));
    let count = digits.clone().count();
    if count == 0 || (radix == 10 && count > 19) {
        return (parse_ascii(&text[..count]), count);
    }
    if count <= 12 {
        return (digits.fold(0, |sum, digit| sum * u64::from(radix) + u64::from(digit)) as f64, count);
    }
    // Digits past the first 120 bits only scale the result, and decide a tie.
    let (mut leading, mut scale) = (0u128, 1.0);
    for digit in digits {
        if leading >> 120 == 0 {
            leading = leading * u128::from(radix) + u128::from(digit);
        } else {
            leading |= u128::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    (leading as f64 * scale, count)
}

/// The value of the longest prefix that is a decimal literal, NaN if none is, and its length.
fn decimal_prefix(text: &[u16]) -> (f64, usize) {
    let is_one_of =
        |position: usize, set: &[u8]| set.iter().any(|&byte| text.get(position) == Some(&byte.into()));
    let skip_digits = |mut position: usize| {
        while matches!(text.get(position), Some(0x30..=0x39)) {
            position += 1;
        }
        position
    };
    let (sign, unsigned) = split_sign(text);
    let start = text.len() - unsigned.len();
    if unsigned.iter().copied().take(8).eq("Infinity".encode_utf16()) {
        return (sign * f64::INFINITY, start + 8);
    }
    let mut end = skip_digits(start);
    if is_one_of(end, b".") {
        end = skip_digits(end + 1);
    }
    if is_one_of(end, b"eE") {
        let exponent = end + 1 + usize::from(is_one_of(end + 1, b"+-"));
        if skip_digits(exponent) > exponent {
            end = skip_digits(exponent);
        }
    }
    (parse_ascii(&text[..end]), end)
}

fn parse_ascii(text: &[u16]) -> f64 {
    String::from_utf16_lossy(text).parse().unwrap_or(f64::NAN)
}

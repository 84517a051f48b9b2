//! BigInts: how they are stored, and conversions to and from them.
//!
//! One that fits in 64 bits always lies in its object, under a shape of its own. So optimized code
//! tells the two kinds apart with one compare. The digits of a larger one are host data.

mod operators;

use crate::builtins::number_text::{trim_end, trim_start};
use crate::{Abrupt, Hint, HostData, InstanceType, Result, Value, View, Vm};
use bailout_heap::Parts;
use bailout_heap::layout::{SHAPE, bigint};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::borrow::Cow;
use std::cell::OnceCell;

/// V8 allows 2^30. No operation can be interrupted, and at this size the slowest takes about a second.
pub const MOST_BITS: u64 = 1 << 21;

struct Digits {
    integer: BigInt,
    /// The checker may meet one BigInt very often.
    digest: OnceCell<u64>,
}

impl HostData for Digits {
    /// The checker compares a BigInt as a whole, by [`Vm::bigint_digest`].
    fn parts(&self, _parts: &mut dyn Parts) {}

    fn size(&self) -> usize {
        self.integer.bits().div_ceil(8) as usize
    }
}

impl Vm {
    #[inline]
    pub fn is_bigint(&self, value: Value) -> bool {
        self.instance_type(value) == InstanceType::BigInt
    }

    #[inline]
    pub fn as_bigint64(&self, value: Value) -> Option<i64> {
        (self.shape_of(value) == Value::BIGINT64_SHAPE)
            .then(|| self.heap.memory.read_u64(value.field(bigint::VALUE)).cast_signed())
    }

    /// Of a value that is known to be a BigInt.
    pub fn bigint(&self, value: Value) -> Cow<'_, BigInt> {
        if let Some(small) = self.as_bigint64(value) {
            return Cow::Owned(small.into());
        }
        self.digits(value).map_or_else(Cow::default, |digits| Cow::Borrowed(&digits.integer))
    }

    /// Of a BigInt that does not fit in 64 bits. It is the same on every host.
    pub(crate) fn bigint_digest(&self, value: Value) -> u64 {
        let mix =
            |digest: u64, word: u64| (digest ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
        self.digits(value).map_or(0, |Digits { integer, digest }| {
            *digest.get_or_init(|| integer.iter_u64_digits().fold(integer.sign() as u64 + 1, mix))
        })
    }

    fn digits(&self, large: Value) -> Option<&Digits> {
        self.heap.host_data(self.heap.field(large, bigint::DIGITS))
    }

    /// The low 64 bits of its two's complement.
    pub fn bigint_bits(&self, value: Value) -> u64 {
        self.as_bigint64(value).map(i64::cast_unsigned).unwrap_or_else(|| {
            let integer = self.bigint(value);
            let low = integer.iter_u64_digits().next().unwrap_or(0);
            if integer.sign() == num_bigint::Sign::Minus { low.wrapping_neg() } else { low }
        })
    }

    #[inline]
    pub fn new_bigint64(&mut self, integer: i64) -> Result<Value> {
        let value = self.allocate_bigint(Value::BIGINT64_SHAPE)?;
        self.heap.memory.write_u64(value.field(bigint::VALUE), integer.cast_unsigned());
        Ok(value)
    }

    pub fn new_bigint(&mut self, integer: BigInt) -> Result<Value> {
        if let Some(small) = integer.to_i64() {
            return self.new_bigint64(small);
        }
        if integer.bits() > MOST_BITS {
            return Err(self.bigint_too_big());
        }
        let digits =
            self.make(|heap| heap.new_host_data(Box::new(Digits { integer, digest: OnceCell::new() })))?;
        let value = self.allocate_bigint(Value::BIGINT_SHAPE)?;
        self.heap.set_field(value, bigint::DIGITS, digits);
        Ok(value)
    }

    pub(crate) fn bigint_too_big(&mut self) -> Abrupt {
        self.range_error("Maximum BigInt size exceeded")
    }

    /// A BigInt, or else a number.
    pub fn to_numeric(&mut self, value: Value) -> Result<Value> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        if self.is_number(primitive) || self.is_bigint(primitive) {
            return Ok(primitive);
        }
        self.to_number(primitive).and_then(|number| self.number(number))
    }

    /// Unlike `BigInt(…)`, this takes no number.
    pub fn to_bigint(&mut self, value: Value) -> Result<Value> {
        let primitive = self.to_primitive(value, Hint::Number)?;
        let complaint = |vm: &Vm| format!("Cannot convert {} to a BigInt", vm.display(primitive));
        match self.view(primitive) {
            View::BigInt => Ok(primitive),
            View::Boolean(truth) => self.new_bigint64(truth.into()),
            View::String => match self.parse_bigint(primitive)? {
                Some(integer) => self.new_bigint(integer),
                None => Err(self.syntax_error(complaint(self))),
            },
            _ => Err(self.type_error(complaint(self))),
        }
    }

    pub(crate) fn bigint_to_string(&mut self, value: Value, radix: u32) -> Result<Value> {
        self.poll_for_product(value, value)?;
        self.new_string(&self.bigint(value).to_str_radix(radix))
    }

    /// The nearest number.
    pub(crate) fn bigint_to_number(&self, value: Value) -> f64 {
        self.bigint(value).to_f64().unwrap_or(f64::NAN)
    }

    /// An internalized string that all equal BigInts share, and that lives as long as this one.
    pub(crate) fn bigint_key(&mut self, value: Value) -> Result<Value> {
        if self.heap.field(value, bigint::KEY).is_smi() {
            self.poll_for_pass(self.bigint(value).bits() as u32)?;
            let key = self.intern(&self.bigint(value).to_str_radix(32))?;
            self.heap.set_field(value, bigint::KEY, key);
        }
        Ok(self.heap.field(value, bigint::KEY))
    }

    /// `None` for a string that spells no integer.
    fn parse_bigint(&mut self, string: Value) -> Result<Option<BigInt>> {
        let units = self.to_units(string)?;
        let text = String::from_utf16_lossy(trim_end(trim_start(&units))).to_ascii_lowercase();
        let prefixes = [("0x", 16), ("0o", 8), ("0b", 2), ("-", 10), ("+", 10), ("", 10)];
        let prefixed =
            prefixes.into_iter().find_map(|(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
        let Some((digits, radix)) = prefixed.filter(|(digits, radix)| {
            digits.chars().all(|digit| digit.is_digit(*radix)) && digits.is_empty() == text.is_empty()
        }) else {
            return Ok(None);
        };
        let digits = digits.trim_start_matches('0');
        if digits.len().saturating_sub(1) as u64 * u64::from(radix.ilog2()) > MOST_BITS {
            return Err(self.bigint_too_big());
        }
        let words = digits.len() as u32 / 8;
        self.poll_for_pass(words.saturating_mul(words))?;
        let magnitude = BigInt::parse_bytes(digits.as_bytes(), radix).unwrap_or_default();
        Ok(Some(if text.starts_with('-') { -magnitude } else { magnitude }))
    }

    /// Lets the host stop the run before work that grows with the product of two lengths.
    fn poll_for_product(&mut self, left: Value, right: Value) -> Result<()> {
        let [left, right] = [left, right].map(|value| self.bigint(value).bits() as u32 / 32 + 1);
        self.poll_for_pass(left.saturating_mul(right))
    }

    #[inline]
    fn allocate_bigint(&mut self, shape: Value) -> Result<Value> {
        let value = self.make(|heap| heap.allocate(bigint::SIZE))?;
        self.heap.set_field(value, SHAPE, shape);
        self.heap.set_field(value, bigint::KEY, Value::smi(0));
        Ok(value)
    }
}

//! `BigInt` and `BigInt.prototype`.

use super::number::{Locale, radix};
use super::number_text::in_thousands;
use super::support::{define_tag, this_primitive, to_index};
use crate::bigint::MOST_BITS;
use crate::speculation::Expect;
use crate::{Arguments, Builtin, Hint, Result, Value, Vm};
use num_bigint::BigInt;
use num_traits::{FromPrimitive, One, Signed};

const WRAPPED: &[Expect] = &[Expect::Anything, Expect::Anything, Expect::BigInt];

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("BigInt.asUintN", 2, |vm, call| wrap(vm, call, false)).expecting(WRAPPED),
    Builtin::native("BigInt.asIntN", 2, |vm, call| wrap(vm, call, true)).expecting(WRAPPED),
];

const METHODS: &[Builtin] = &[
    Builtin::native("BigInt.prototype.toLocaleString", 0, to_locale_string),
    Builtin::native("BigInt.prototype.toString", 0, |vm, call| {
        let value = this_primitive(vm, call, Vm::is_bigint)?;
        let radix = radix(vm, call)?;
        vm.bigint_to_string(value, radix)
    }),
    Builtin::native("BigInt.prototype.valueOf", 0, |vm, call| this_primitive(vm, call, Vm::is_bigint)),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.bigint_prototype;
    let constructor = vm.install_constructor(Builtin::constructor("BigInt", 1, convert), prototype)?;
    vm.install(constructor, FUNCTIONS)?;
    vm.install(prototype, METHODS)?;
    define_tag(vm, prototype, "BigInt")
}

fn convert(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !call.new_target.is_undefined() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    if let Some(integer) = call.get(0).as_smi() {
        return vm.new_bigint64(integer.into());
    }
    let primitive = vm.to_primitive(call.get(0), Hint::Number)?;
    let Some(number) = vm.as_number(primitive) else { return vm.to_bigint(primitive) };
    match BigInt::from_f64(number).filter(|_| number.trunc() == number) {
        Some(integer) => vm.new_bigint(integer),
        None => Err(vm.range_error(format!(
            "The number {} cannot be converted to a BigInt because it is not an integer",
            vm.display(primitive)
        ))),
    }
}

/// Keeps the low bits.
fn wrap(vm: &mut Vm, call: &Arguments, is_signed: bool) -> Result<Value> {
    let bits = to_index(vm, call.get(0), "Invalid value: not (convertible to) a safe integer")?;
    let value = vm.to_bigint(call.get(1))?;
    if let 1..=64 = bits {
        let (high, unused) = (vm.bigint_bits(value) << (64 - bits), 64 - bits);
        return if is_signed {
            vm.new_bigint64(high.cast_signed() >> unused)
        } else {
            vm.new_bigint((high >> unused).into())
        };
    }
    let integer = vm.bigint(value);
    if integer.bits() < bits && (is_signed || !integer.is_negative()) {
        return Ok(value);
    }
    if bits > MOST_BITS {
        return Err(vm.bigint_too_big());
    }
    let modulus = BigInt::one() << bits;
    let low = integer.as_ref() & (&modulus - 1u8);
    vm.poll_for_pass(bits as u32)?;
    vm.new_bigint(if is_signed && bits > 0 && low.bit(bits - 1) { low - modulus } else { low })
}

fn to_locale_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let value = this_primitive(vm, call, Vm::is_bigint)?;
    let grouped = Locale::read(vm, call, 0, &["useGrouping"])?.is_grouped(vm)?;
    let text = vm.to_text(value)?;
    let (sign, digits) = text.split_at(text.starts_with('-').into());
    vm.new_string(&format!("{sign}{}", if grouped { in_thousands(digits) } else { digits.to_owned() }))
}

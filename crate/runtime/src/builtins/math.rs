//! `Math`. Everything comes from `libm` or a fixed seed, so that every host computes the same.

use super::number::define_constants;
use super::support::{install_namespace, on_numbers};
use crate::number::to_int32;
use crate::speculation::{Inline, MathFunction};
use crate::{Arguments, Builtin, Native, Result, Value, Vm};
use std::cmp::Ordering;
use std::f64::consts;

const CONSTANTS: [(&str, f64); 8] = [
    ("E", consts::E),
    ("LN10", consts::LN_10),
    ("LN2", consts::LN_2),
    ("LOG10E", consts::LOG10_E),
    ("LOG2E", consts::LOG2_E),
    ("PI", consts::PI),
    ("SQRT1_2", consts::FRAC_1_SQRT_2),
    ("SQRT2", consts::SQRT_2),
];

const fn function(path: &'static str, length: u16, body: Native) -> Builtin {
    Builtin::native(path, length, body).leaf_if(on_numbers)
}

/// A function for which optimized code calls the host too.
macro_rules! host_function {
    ($path:literal, $name:ident) => {
        function($path, MathFunction::$name.arity() as u16, |vm, call| compute(vm, call, MathFunction::$name))
            .inlined(Inline::Math(MathFunction::$name))
    };
}

const FUNCTIONS: &[Builtin] = &[
    function("Math.abs", 1, |vm, call| unary(vm, call, f64::abs)).inlined(Inline::Abs),
    function("Math.acos", 1, |vm, call| unary(vm, call, libm::acos)),
    function("Math.acosh", 1, |vm, call| unary(vm, call, libm::acosh)),
    function("Math.asin", 1, |vm, call| unary(vm, call, libm::asin)),
    function("Math.asinh", 1, |vm, call| unary(vm, call, libm::asinh)),
    host_function!("Math.atan", Atan),
    host_function!("Math.atan2", Atan2),
    function("Math.atanh", 1, |vm, call| unary(vm, call, libm::atanh)),
    function("Math.cbrt", 1, |vm, call| unary(vm, call, libm::cbrt)),
    function("Math.ceil", 1, |vm, call| unary(vm, call, f64::ceil)).inlined(Inline::Ceil),
    function("Math.clz32", 1, |vm, call| unary(vm, call, |number| to_int32(number).leading_zeros().into()))
        .inlined(Inline::Clz32),
    host_function!("Math.cos", Cos),
    function("Math.cosh", 1, |vm, call| unary(vm, call, libm::cosh)),
    host_function!("Math.exp", Exp),
    function("Math.expm1", 1, |vm, call| unary(vm, call, libm::expm1)),
    function("Math.floor", 1, |vm, call| unary(vm, call, f64::floor)).inlined(Inline::Floor),
    function("Math.fround", 1, |vm, call| unary(vm, call, |number| f64::from(number as f32)))
        .inlined(Inline::Fround),
    function("Math.hypot", 2, hypot),
    function("Math.imul", 2, |vm, call| binary(vm, call, multiply_integers)).inlined(Inline::Imul),
    host_function!("Math.log", Log),
    function("Math.log10", 1, |vm, call| unary(vm, call, libm::log10)),
    function("Math.log1p", 1, |vm, call| unary(vm, call, libm::log1p)),
    function("Math.log2", 1, |vm, call| unary(vm, call, libm::log2)),
    function("Math.max", 2, |vm, call| extreme(vm, call, f64::NEG_INFINITY, Ordering::Greater))
        .inlined(Inline::Max),
    function("Math.min", 2, |vm, call| extreme(vm, call, f64::INFINITY, Ordering::Less)).inlined(Inline::Min),
    host_function!("Math.pow", Pow),
    function("Math.random", 0, |vm, _| {
        let number = vm.random();
        vm.number(number)
    })
    .inlined(Inline::Random),
    function("Math.round", 1, |vm, call| unary(vm, call, round)).inlined(Inline::Round),
    function("Math.sign", 1, |vm, call| unary(vm, call, sign)).inlined(Inline::Sign),
    host_function!("Math.sin", Sin),
    function("Math.sinh", 1, |vm, call| unary(vm, call, libm::sinh)),
    function("Math.sqrt", 1, |vm, call| unary(vm, call, f64::sqrt)).inlined(Inline::Sqrt),
    host_function!("Math.tan", Tan),
    function("Math.tanh", 1, |vm, call| unary(vm, call, libm::tanh)),
    function("Math.trunc", 1, |vm, call| unary(vm, call, f64::trunc)).inlined(Inline::Trunc),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let math = install_namespace(vm, "Math", FUNCTIONS)?;
    define_constants(vm, math, &CONSTANTS)
}

fn unary(vm: &mut Vm, call: &Arguments, function: fn(f64) -> f64) -> Result<Value> {
    let number = vm.to_number(call.get(0))?;
    vm.number(function(number))
}

fn compute(vm: &mut Vm, call: &Arguments, function: MathFunction) -> Result<Value> {
    let first = vm.to_number(call.get(0))?;
    let second = if function.arity() == 2 { vm.to_number(call.get(1))? } else { 0.0 };
    vm.number(function.compute(first, second))
}

fn binary(vm: &mut Vm, call: &Arguments, function: fn(f64, f64) -> f64) -> Result<Value> {
    let (left, right) = (vm.to_number(call.get(0))?, vm.to_number(call.get(1))?);
    vm.number(function(left, right))
}

/// Halves go up. Adding 0.5 first would lose -0, and round 0.49999999999999994 to 1.
fn round(number: f64) -> f64 {
    let above = f64::ceil(number);
    if above - 0.5 > number { above - 1.0 } else { above }
}

fn sign(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

fn multiply_integers(left: f64, right: f64) -> f64 {
    to_int32(left).wrapping_mul(to_int32(right)).into()
}

/// NaN wins over every number, and -0 is less than 0.
fn extreme(vm: &mut Vm, call: &Arguments, mut best: f64, better: Ordering) -> Result<Value> {
    for &value in call.values {
        let number = vm.to_number(value)?;
        if number.is_nan() || (!best.is_nan() && number.total_cmp(&best) == better) {
            best = number;
        }
    }
    vm.number(best)
}

/// Scales by the largest term against overflow and sums with Kahan's correction, to round as V8 does.
fn hypot(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let terms = call.values.iter().map(|&value| vm.to_number(value)).collect::<Result<Vec<_>>>()?;
    let largest = terms.iter().fold(0.0, |largest, term| term.abs().max(largest));
    if largest.is_infinite() || terms.iter().all(|&term| term == 0.0) {
        return vm.number(largest);
    }
    let (mut sum, mut lost) = (0.0, 0.0);
    for term in terms {
        let square = (term / largest) * (term / largest) - lost;
        lost = ((sum + square) - sum) - square;
        sum += square;
    }
    vm.number(f64::sqrt(sum) * largest)
}

impl Vm {
    /// The next number of SplitMix64, whose state starts at 0 in every run.
    #[inline]
    pub fn random(&mut self) -> f64 {
        self.random_state = self.random_state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random_state;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        (bits >> 11) as f64 / (1u64 << 53) as f64
    }
}

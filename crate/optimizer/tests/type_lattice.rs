//! Seeded property tests: whatever concrete numbers do must lie inside what their types promise.

use bailout_optimizer::ir::NumberOp;
use bailout_optimizer::types::arithmetic::{compared, equal_to, result_type};
use bailout_optimizer::types::{Kinds, Type};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use strum::VariantArray;

const CASES: usize = 20_000;
const EDGES: [f64; 16] = [
    0.0,
    5e-324,
    0.49999999999999994,
    0.5,
    1.0,
    2.5,
    31.0,
    32.0,
    1073741824.0,
    2147483648.0,
    4294967296.0,
    4503599627370496.0,
    9007199254740992.0,
    1e300,
    f64::INFINITY,
    f64::NAN,
];

fn number(random: &mut SmallRng) -> f64 {
    let edge = *EDGES.choose(random).unwrap();
    let magnitude = match random.random_range(0..5) {
        0 => edge - 1.0,
        1 => f64::from(random.random_range(0..40)),
        2 => random.random_range(0.0..100.0),
        _ => edge,
    };
    if random.random() { magnitude } else { -magnitude }
}

/// A type, and some numbers that are in it.
fn sample(random: &mut SmallRng) -> (Type, Vec<f64>) {
    let mut members: Vec<f64> = (0..random.random_range(1..4)).map(|_| number(random)).collect();
    let ty = members.iter().fold(Type::NONE, |ty, &member| ty.union(Type::of_number(member)));
    members.extend((0..6).map(|_| number(random)).filter(|&other| Type::of_number(other).is(ty)));
    (ty, members)
}

fn for_each_pair(seed: u64, mut check: impl FnMut((Type, &[f64]), (Type, &[f64]))) {
    let mut random = SmallRng::seed_from_u64(seed);
    for _ in 0..CASES {
        let (left, right) = (sample(&mut random), sample(&mut random));
        check((left.0, &left.1), (right.0, &right.1));
    }
}

#[test]
fn every_result_is_in_the_result_type() {
    for_each_pair(1, |(left, lefts), (right, rights)| {
        for &op in NumberOp::VARIANTS {
            let ty = result_type(op, left, right);
            for (&a, &b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                let result = op.evaluate(a, b);
                assert!(result.is(ty), "{op}({a:e}, {b:e}) = {result}, but {op}({left}, {right}) is {ty}");
            }
        }
    });
}

#[test]
fn larger_inputs_never_give_a_smaller_result() {
    for_each_pair(2, |(left, lefts), (right, rights)| {
        let narrow =
            |members: &[f64]| Type::of_number(members[0]).union(Type::of_number(members[members.len() - 1]));
        for &op in NumberOp::VARIANTS {
            let (small, large) =
                (result_type(op, narrow(lefts), narrow(rights)), result_type(op, left, right));
            assert!(
                small.is(large),
                "{op}({}, {}) is {small}, but {op}({left}, {right}) is {large}",
                narrow(lefts),
                narrow(rights)
            );
        }
    });
}

#[test]
fn a_comparison_proves_only_what_is_true() {
    for_each_pair(3, |(left, lefts), (right, rights)| {
        for (&a, &b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
            for (strict, held) in [(true, a < b), (false, a <= b)] {
                let strict = strict == held;
                assert!(
                    Type::of_number(a).is(compared(left, right, held, strict, held)),
                    "{a:e} against {b:e}"
                );
                assert!(
                    Type::of_number(b).is(compared(right, left, !held, strict, held)),
                    "{b:e} against {a:e}"
                );
            }
            assert!(a != b || Type::of_number(a).is(equal_to(right)), "{a:e} equals {b:e}");
        }
    });
}

#[test]
fn union_and_intersection_are_bounds() {
    for_each_pair(4, |(left, lefts), (right, _)| {
        let (union, intersection) = (left.union(right), left.intersect(right));
        assert!(left.is(union) && right.is(union) && intersection.is(left) && intersection.is(right));
        assert_eq!((union, intersection), (right.union(left), right.intersect(left)));
        assert_eq!(left.is(right), union == right);
        assert!(union.is(union.widened(left)) && left.is(left.coarsened()));
        for &member in lefts {
            let ty = Type::of_number(member);
            assert_eq!(ty.is(intersection), ty.is(right), "{member:e} in {left} and {right}");
            let is_truthy = member != 0.0 && !member.is_nan();
            assert!(
                ty.is(if is_truthy { left.truthy_part() } else { left.falsy_part() }),
                "{member:e} in {left}"
            );
        }
    });
}

#[test]
fn constants_fold_as_in_javascript() {
    use NumberOp::*;
    let cases = [
        (Round, -0.5, 0.0, -0.0),
        (Round, 0.49999999999999994, 0.0, 0.0),
        (Round, -2.5, 0.0, -2.0),
        (Round, 4503599627370497.0, 0.0, 4503599627370497.0),
        (Modulus, -4.0, 2.0, -0.0),
        (Min, 0.0, -0.0, -0.0),
        (Max, f64::NAN, 1.0, f64::NAN),
        (ShiftLeft, 1.0, 63.0, -2147483648.0),
        (ShiftRightLogical, -1.0, 32.0, 4294967295.0),
        (BitwiseOr, 4294967297.5, 0.0, 1.0),
        (Imul, 4294967295.0, 5.0, -5.0),
    ];
    for (op, a, b, expected) in cases {
        assert_eq!(op.evaluate(a, b), Type::of_number(expected), "{op}({a}, {b})");
    }
}

#[test]
fn ranges_are_tight_where_passes_rely_on_them() {
    use NumberOp::*;
    let (constant, range) = (Type::of_number, Type::integers);
    assert_eq!(result_type(BitwiseAnd, Type::NUMBER, constant(31.0)), range(0.0, 31.0));
    assert_eq!(result_type(Add, range(0.0, 99.0), constant(1.0)), range(1.0, 100.0));
    assert_eq!(result_type(Modulus, range(0.0, 1e6), constant(8.0)), range(0.0, 7.0));
    assert_eq!(result_type(ShiftRightLogical, Type::NUMBER, range(4.0, 7.0)), range(0.0, 268435455.0));
    assert_eq!(
        result_type(Multiply, range(0.0, 3.0), constant(-1.0)),
        range(-3.0, 0.0).or(Kinds::MINUS_ZERO)
    );
    assert_eq!(
        compared(Type::SMI, constant(32.0), true, true, true).intersect(Type::UNSIGNED_SMI),
        range(0.0, 31.0)
    );
}

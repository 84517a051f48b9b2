//! The quality of whole functions, as their listings show it.

use crate::builder::Builder;
use crate::guest::{Guest, SCRATCH, listing};
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use bailout_optimizer::ir::{Class, Op, Reason, Representation};
use bailout_optimizer::types::Type;

#[test]
fn a_hash_loop_needs_no_moves() {
    let mut builder = Builder::new();
    let [data, length] =
        [0, 4].map(|offset| builder.load(SCRATCH + offset, Representation::Int32, Type::LENGTH));
    let [seed, prime, mask, left, right] =
        [0x811c_9dc5_u32 as i32, 16_777_619, 31, 5, 27].map(|word| builder.int32(word));
    let hash = builder.counted_loop(length, seed, |builder, index, hash| {
        let byte = builder.add(Op::LoadTypedElement(ElementsKind::Uint8), &[data, index, seed]);
        let count = builder.add(Op::Word32And, &[index, mask]);
        let shifted = builder.add(Op::Word32Shl, &[byte, count]);
        let mixed = builder.add(Op::Word32Xor, &[shifted, hash]);
        let product = builder.add(Op::Int32Mul, &[prime, mixed]);
        let halves =
            [builder.add(Op::Word32Shr, &[product, right]), builder.add(Op::Word32Shl, &[product, left])];
        builder.add(Op::Word32Or, &halves)
    });
    builder.give(hash);
    let mut guest = Guest::new();
    let code = guest.compile(&builder.graph, 0);

    let text = guest.state.object(&[u32::from_le_bytes(*b"hash")]);
    guest.state.write(SCRATCH, text.field(0));
    guest.state.write(SCRATCH + 4, 4);
    let step = |hash: u32, (index, &byte): (usize, &u8)| {
        (hash ^ u32::from(byte) << index).wrapping_mul(16_777_619).rotate_left(5)
    };
    assert_eq!(guest.result(&code, &[]), b"hash".iter().enumerate().fold(0x811c_9dc5, step));
    insta::assert_snapshot!(listing(&code));
}

#[test]
fn a_float_sum_stays_unboxed_and_what_deoptimizes_goes_last() {
    let mut builder = Builder::new();
    let (store, count) = (builder.parameter(0), builder.parameter(1));
    builder.frame = vec![store, count];
    let count = builder.add(Op::Check(Class::Smi), &[count]);
    let count = builder.add(Op::ChangeTaggedSignedToInt32, &[count]);
    let [zero, half] = [0.0, 0.5_f64].map(|number| builder.constant(Op::Float64Constant(number.to_bits())));
    let sum = builder.counted_loop(count, zero, |builder, index, sum| {
        builder.frame.extend([index, sum]);
        let item = builder.add(Op::LoadElement(ElementsKind::PackedDouble), &[store, index]);
        let is_negative = builder.add(Op::Float64LessThan, &[item, zero]);
        let (never, usual) = builder.branch(is_negative);
        builder.enter(never);
        builder.add(Op::Deoptimize(Reason::UnreachedCall), &[]);
        builder.enter(usual);
        let scaled = builder.add(Op::Float64Mul, &[half, item]);
        builder.add(Op::Float64Add, &[scaled, sum])
    });
    let result = builder.add(Op::ChangeFloat64ToTagged, &[sum]);
    builder.give(result);
    let mut guest = Guest::new();
    let code = guest.compile(&builder.graph, 2);

    let store = guest.state.object(&[0; 6]);
    guest.state.write_wide(store.field(8), 2.5_f64.to_bits());
    guest.state.write_wide(store.field(16), 3.5_f64.to_bits());
    assert_eq!(guest.result(&code, &[store.0, Value::smi(2).0]), Value::smi(3).0);
    insta::assert_snapshot!(listing(&code));
}

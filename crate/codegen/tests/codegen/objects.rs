//! The operators that look at tagged values and at the heap.

use crate::builder::Builder;
use crate::guest::{End, Guest, SCRATCH, State};
use crate::numbers::{bit, exact_int32, floats, truncated};
use crate::operator::Outcome::{self, Deopt, Float, Word};
use crate::operator::Sample;
use bailout_codegen::{PointKind, RuntimeEntry};
use bailout_heap::Value;
use bailout_heap::address_space::CHARACTER_STRINGS;
use bailout_heap::layout::{ElementsKind, InstanceType, fixed_array};
use bailout_optimizer::ir::{
    Allocation, Class, FieldAccess, MapCheck, Op, Reason, Representation, ShapeSet, Transition, Zeros,
};
use bailout_optimizer::types::{Kinds, Type};

/// One value of each kind, with what is true of it.
#[derive(Clone, Copy)]
struct Specimen {
    value: Value,
    ty: Type,
    /// What a number or an oddball converts to.
    number: Option<f64>,
    shape: Option<Value>,
    truthy: bool,
}

fn specimens(state: &mut State) -> Vec<Specimen> {
    let mut all = Vec::new();
    let mut add = |state: &State, value: Value, ty, number, truthy| {
        let shape = (!value.is_smi()).then(|| Value(state.read(value.field(0))));
        all.push(Specimen { value, ty, number, shape, truthy });
    };
    // The last Smis differ from oddballs only in their tag.
    for integer in
        [0, -1, Value::SMI_MAX, Value::SMI_MIN, Value::UNDEFINED.0 as i32 / 2, Value::TRUE.0 as i32 / 2]
    {
        add(state, Value::smi(integer), Type::of_number(integer.into()), Some(integer.into()), integer != 0);
    }
    for number in floats().into_iter().step_by(3).chain([-0.0, f64::NAN, 1.0]) {
        let value = state.heap_number(number);
        add(state, value, Type::of_number(number), Some(number), number != 0.0 && !number.is_nan());
    }
    for (oddball, number) in
        [(Value::UNDEFINED, f64::NAN), (Value::NULL, 0.0), (Value::FALSE, 0.0), (Value::TRUE, 1.0)]
    {
        add(state, oddball, Type::of_oddball(oddball), Some(number), oddball == Value::TRUE);
    }
    for (shape, length) in
        [(Value::INTERNALIZED_STRING_SHAPE, 0), (Value::FLAT_STRING_SHAPE, 1), (Value::ROPE_SHAPE, 20)]
    {
        let string = state.object(&[shape.0, Value::smi(length).0, 0, 0]);
        add(state, string, Type::STRING, None, length != 0);
    }
    let symbol = state.object(&[Value::SYMBOL_SHAPE.0, 0]);
    add(state, symbol, Type::of(Kinds::SYMBOL), None, true);
    let mut prototype = Value::NULL;
    for (instance_type, kinds) in [
        (InstanceType::Object, Kinds::OBJECT),
        (InstanceType::TypedArray, Kinds::OBJECT),
        (InstanceType::Function, Kinds::FUNCTION),
    ] {
        let shape = state.shape(instance_type, prototype);
        prototype = state.object(&[shape.0, 0]);
        add(state, prototype, Type::of(kinds), None, true);
    }
    all
}

impl Specimen {
    fn sample(self) -> Sample {
        Sample::tagged(self.value, self.ty)
    }

    fn as_number(self) -> Option<f64> {
        self.number.filter(|_| self.ty.is(Type::NUMBER))
    }

    fn passes_if(self, passes: bool, reason: Reason) -> Outcome {
        if passes { Word(self.value.0) } else { Deopt(reason) }
    }
}

impl Guest {
    fn on_each(&mut self, op: Op, specimens: &[Specimen], rule: impl Fn(Specimen) -> Outcome) {
        let cases: Vec<_> =
            specimens.iter().map(|&specimen| (vec![specimen.sample()], rule(specimen))).collect();
        self.try_operator(&op, &cases);
    }

    /// Runs one operator on raw or tagged words, and gives its result's word and the helpers that it called.
    fn apply(&mut self, op: Op, words: &[u32]) -> (u32, Vec<(RuntimeEntry, [u32; 2])>) {
        let mut builder = Builder::new();
        let inputs: Vec<_> = (0..words.len() as u16).map(|index| builder.parameter(index)).collect();
        let gives_value = op.output_representation() != Representation::None;
        let result = builder.add(op, &inputs);
        builder.give(if gives_value { result } else { inputs[0] });
        let code = self.compile(&builder.graph, words.len() as u16);
        let result = self.result(&code, words);
        let calls =
            self.state.calls.iter().map(|call| (call.entry.unwrap(), [call.arguments[0], call.arguments[1]]));
        (result, calls.collect())
    }
}

#[test]
fn tests_and_checks() {
    use Class::*;
    let mut guest = Guest::new();
    let all = specimens(&mut guest.state);
    for class in
        [Smi, Number, String, InternalizedString, Symbol, Boolean, Nullish, Receiver, Callable, TypeOfObject]
    {
        let belongs = |it: Specimen| match class {
            Smi => it.value.is_smi(),
            InternalizedString => it.shape == Some(Value::INTERNALIZED_STRING_SHAPE),
            _ => it.ty.is(class.ty()),
        };
        guest.on_each(Op::ObjectIs(class), &all, |it| bit(belongs(it)));
        guest.on_each(Op::Check(class), &all, |it| it.passes_if(belongs(it), class.reason()));
    }
    guest.on_each(Op::TruncateTaggedToBit, &all, |it| bit(it.truthy));
    guest.on_each(Op::ChangeTaggedToBit, &all, |it| bit(it.value == Value::TRUE));
    let hole = Specimen { value: Value::HOLE, ty: Type::of(Kinds::HOLE), ..all[0] };
    guest
        .on_each(Op::CheckNotHole, &[hole, all[0]], |it| it.passes_if(it.value != Value::HOLE, Reason::Hole));

    let receivers = &all[all.len() - 3..];
    for accepted in [&receivers[..1], receivers] {
        let shapes = ShapeSet::collect(accepted.iter().filter_map(|it| it.shape)).unwrap();
        let fits = |it: Specimen| it.shape.is_some_and(|shape| shapes.contains(shape));
        guest.on_each(Op::CompareMaps(shapes), &all, |it| bit(fits(it)));
        for migrate in [false, true] {
            guest.on_each(
                Op::CheckMaps(shapes, if migrate { MapCheck::Migrating } else { MapCheck::Object }),
                &all,
                |it| it.passes_if(fits(it), if it.value.is_smi() { Reason::Smi } else { Reason::WrongMap }),
            );
        }
        let values = ShapeSet::collect(accepted.iter().map(|it| it.value)).unwrap();
        let reason = Reason::WrongCallTarget;
        guest.on_each(Op::CheckValue(values, reason), &all, |it| {
            it.passes_if(values.contains(it.value), reason)
        });
    }

    let pairs = || {
        all.iter().enumerate().flat_map(|left| receivers.iter().enumerate().map(move |right| (left, right)))
    };
    let cases = |rule: &dyn Fn(usize, usize) -> bool| -> Vec<_> {
        let case = |((left, a), (right, b)): ((usize, &Specimen), (usize, &Specimen))| {
            (vec![a.sample(), b.sample()], bit(rule(left, right + all.len() - receivers.len())))
        };
        pairs().map(case).collect()
    };
    guest.try_operator(&Op::ReferenceEqual, &cases(&|left, right| left == right));
    // Each receiver is the prototype of the next.
    guest.try_operator(&Op::HasInPrototypeChain, &cases(&|object, prototype| object > prototype));
}

#[test]
fn conversions_from_tagged() {
    let mut guest = Guest::new();
    let all = specimens(&mut guest.state);
    let numbers: Vec<_> = all.iter().copied().filter(|it| it.as_number().is_some()).collect();
    let no_number = Deopt(Reason::NotAHeapNumber);
    guest.on_each(Op::ChangeTaggedToFloat64, &numbers, |it| it.number.map_or(no_number, Float));
    guest.on_each(Op::TruncateTaggedToWord32, &numbers, |it| it.number.map_or(no_number, truncated));
    guest.on_each(Op::CheckedTaggedToFloat64, &all, |it| it.as_number().map_or(no_number, Float));
    guest.on_each(Op::CheckedTruncateTaggedToWord32, &all, |it| it.as_number().map_or(no_number, truncated));
    guest.on_each(Op::CheckedNumberOrOddballToFloat64, &all, |it| {
        it.number.map_or(Deopt(Reason::NotANumberOrOddball), Float)
    });
    for zeros in [Zeros::Distinguish, Zeros::Identify] {
        guest.on_each(Op::CheckedTaggedToInt32(zeros), &all, |it| {
            it.as_number().map_or(no_number, |number| exact_int32(number, zeros))
        });
    }
}

#[test]
fn a_deprecated_shape_is_migrated_and_checked_again() {
    let mut guest = Guest::new();
    let [old, new, other] = [(); 3].map(|()| guest.state.shape(InstanceType::Object, Value::NULL));
    let mut builder = Builder::new();
    let object = builder.parameter(0);
    let checked = builder.add(Op::CheckMaps(ShapeSet::one(new), MapCheck::Migrating), &[object]);
    builder.give(checked);
    let code = guest.compile(&builder.graph, 1);

    let object = guest.state.object(&[old.0]);
    guest.state.answer = new.0;
    assert_eq!(guest.result(&code, &[object.0]), object.0);
    let object = guest.state.object(&[old.0]);
    guest.state.answer = other.0;
    let End::Deoptimized(point, _) = guest.run(&code, &[object.0]) else { panic!("the shape is wrong") };
    assert_eq!((point.kind, point.expected), (PointKind::Eager(Reason::WrongMap), vec![new]));
}

#[test]
fn elements_of_every_kind_are_stored_and_loaded() {
    use ElementsKind::*;
    let (word, float) = (0x8765_c3a2_u32, 1.1_f64);
    let mut guest = Guest::new();
    for (kind, expected) in [
        (Int8, u64::from(word as i8 as u32)),
        (Uint8, (word as u8).into()),
        (Uint8Clamped, (word as u8).into()),
        (Int16, (word as i16 as u32).into()),
        (Uint16, (word as u16).into()),
        (Int32, word.into()),
        (Uint32, word.into()),
        (PackedSmi, word.into()),
        (HoleyObject, word.into()),
        (Float32, f64::from(float as f32).to_bits()),
        (Float64, float.to_bits()),
        (PackedDouble, float.to_bits()),
    ] {
        for constants in [false, true] {
            let mut builder = Builder::new();
            let held = Representation::of_element(kind);
            let (base, index, array) = (builder.parameter(0), builder.parameter(1), builder.parameter(2));
            let (index, value) = match (constants, held) {
                (true, Representation::Float64) => {
                    (builder.int32(3), builder.constant(Op::Float64Constant(float.to_bits())))
                }
                (true, _) => (builder.int32(3), builder.int32(word as i32)),
                (false, _) => (index, builder.load(SCRATCH, held, Type::ANY)),
            };
            let (store, load, place) = match kind.is_typed() {
                true => (Op::StoreTypedElement(kind), Op::LoadTypedElement(kind), vec![base, index, array]),
                false => (Op::StoreElement(kind), Op::LoadElement(kind), vec![base, index]),
            };
            builder.add(store, &[&place[..], &[value]].concat());
            let loaded = builder.add(load, &place);
            builder.store(SCRATCH + 8, loaded);
            builder.give(array);
            let code = guest.compile(&builder.graph, 3);

            let store = guest.state.object(&[0; 16]);
            let items = store.field(fixed_array::ITEMS);
            guest.state.write_wide(
                SCRATCH,
                if held == Representation::Float64 { float.to_bits() } else { word.into() },
            );
            guest.state.write_wide(SCRATCH + 8, 0);
            guest.result(&code, &[if kind.is_typed() { items } else { store.0 }, 3, 0]);
            assert_eq!(guest.state.read_wide(SCRATCH + 8), expected, "{kind:?}");
            let written: Vec<u32> = (0..48).filter(|&at| guest.state.read(items + at) as u8 != 0).collect();
            assert_eq!(
                written,
                (3 * kind.element_size()..4 * kind.element_size()).collect::<Vec<_>>(),
                "{kind:?}"
            );
        }
    }
}

#[test]
fn holes_among_floats_are_told_from_nan() {
    let mut guest = Guest::new();
    let store = guest.state.object(&[0; 6]);
    guest.state.write_wide(store.field(fixed_array::ITEMS), fixed_array::HOLE_NAN);
    guest.state.write_wide(store.field(fixed_array::ITEMS + 8), f64::NAN.to_bits());
    let case = |index| (vec![Sample::tagged(store, Type::INTERNAL), Sample::int32(index)], bit(index == 0));
    guest.try_operator(&Op::ElementIsHole, &[case(0), case(1)]);

    let mut builder = Builder::new();
    let hole = builder.load(store.field(fixed_array::ITEMS), Representation::Float64, Type::ANY);
    let quiet = builder.add(Op::Float64SilenceNaN, &[hole]);
    builder.store(SCRATCH, quiet);
    let zero = builder.int32(0);
    builder.give(zero);
    let code = guest.compile(&builder.graph, 0);
    guest.result(&code, &[]);
    assert_eq!(guest.state.read_wide(SCRATCH), f64::NAN.to_bits());
}

#[test]
fn allocation_fills_every_word_on_either_path() {
    let mut builder = Builder::new();
    let (argument, shape) = (builder.parameter(0), builder.tagged(Value::DOUBLE_ARRAY_SHAPE));
    let (one, hole) =
        (builder.tagged(Value::smi(1)), builder.constant(Op::Float64Constant(fixed_array::HOLE_NAN)));
    let store = builder.add(Op::Allocate(Allocation::DoubleElements), &[shape, one, hole]);
    let object = builder.add(Op::Allocate(Allocation::Object), &[shape, argument, store]);
    let loaded = builder.add(Op::LoadField(FieldAccess::PROPERTIES), &[object]);
    builder.add(Op::StoreField(FieldAccess::SHAPE), &[object, loaded]);
    builder.give(object);
    let mut guest = Guest::new();
    let code = guest.compile(&builder.graph, 1);

    let object = Value(guest.result(&code, &[84]));
    let state = &guest.state;
    let store = Value(state.read(object.field(8)));
    assert_eq!([0, 4].map(|offset| state.read(object.field(offset))), [84, 84]);
    assert_eq!([0, 4].map(|offset| state.read(store.field(offset))), [Value::DOUBLE_ARRAY_SHAPE.0, 2]);
    assert_eq!(state.read_wide(store.field(8)), fixed_array::HOLE_NAN);
    let slow: Vec<_> = state.calls.iter().map(|call| (call.entry, call.arguments[0])).collect();
    assert_eq!(slow, [(Some(RuntimeEntry::Allocate), 16)]);
}

#[test]
fn helpers_grow_and_convert_backing_stores_only_when_needed() {
    let mut guest = Guest::new();
    let [from, to] = [(); 2].map(|()| guest.state.shape(InstanceType::Array, Value::NULL));
    let store = guest.state.object(&[Value::FIXED_ARRAY_SHAPE.0, Value::smi(4).0]).0;
    let [array, other] = [from, to].map(|shape| guest.state.object(&[shape.0]).0);
    guest.state.answer = 0x1235;

    assert_eq!(guest.apply(Op::MaybeGrowFastElements, &[array, store, 3]), (store, vec![]));
    let grown = (0x1235, vec![(RuntimeEntry::GrowElements, [array, 4])]);
    assert_eq!(guest.apply(Op::MaybeGrowFastElements, &[array, store, 4]), grown);
    assert_eq!(guest.apply(Op::GrowProperties(9), &[array]).1, [(RuntimeEntry::GrowProperties, [array, 9])]);
    let transition = Op::TransitionElementsKind(Transition { from, to });
    assert_eq!(
        guest.apply(transition.clone(), &[array]).1,
        [(RuntimeEntry::TransitionElements, [array, to.0])]
    );
    assert_eq!(guest.apply(transition.clone(), &[other]).1, []);
    assert_eq!(guest.apply(transition, &[Value::smi(5).0]).1, []);
}

#[test]
fn strings() {
    let mut guest = Guest::new();
    let two = Value::smi(2).0;
    let flat = guest.state.object(&[Value::FLAT_STRING_SHAPE.0, two, 0, 0xd83d_0041]).0;
    let [first, second] = [(); 2].map(|()| guest.state.object(&[Value::INTERNALIZED_STRING_SHAPE.0, two]).0);
    let [rope, flattened] =
        [flat, 0].map(|right| guest.state.object(&[Value::ROPE_SHAPE.0, 2 * two, flat, right]).0);
    let one = Value::smi(1).0;
    let slice = guest.state.object(&[Value::SLICED_STRING_SHAPE.0, one, flat, one]).0;
    guest.state.write(CHARACTER_STRINGS.start + 4 * 255, first);
    guest.state.answer = 1;
    let mut apply = |op, words: &[u32]| {
        let (result, calls) = guest.apply(op, words);
        (result, calls.first().map(|(_, arguments)| arguments[0]))
    };

    assert_eq!(apply(Op::StringFlatten, &[flat]), (flat, None));
    assert_eq!(apply(Op::StringFlatten, &[flattened]), (flat, None));
    assert_eq!(apply(Op::StringFlatten, &[rope]), (1, Some(rope)));
    assert_eq!(apply(Op::StringCharCodeAt, &[flat, 0]), (0x41, None));
    assert_eq!(apply(Op::StringCharCodeAt, &[flat, 1]), (0xd83d, None));
    assert_eq!(apply(Op::StringCharCodeAt, &[slice, 0]), (0xd83d, None));
    assert_eq!(apply(Op::StringFromCharCode, &[255]), (first, None));
    assert_eq!(apply(Op::StringFromCharCode, &[256]), (1, Some(256)));
    assert_eq!(apply(Op::StringFromCharCode, &[u32::MAX]), (1, Some(0xffff)));
    assert_eq!(apply(Op::StringEqual, &[flat, flat]), (1, None));
    assert_eq!(apply(Op::StringEqual, &[first, second]), (0, None));
    assert_eq!(apply(Op::StringEqual, &[flat, rope]), (0, None));
    assert_eq!(apply(Op::StringEqual, &[first, flat]), (1, Some(first)));
    assert_eq!(apply(Op::StringEqual, &[flat, first]), (1, Some(flat)));
}

//! Transition trees.

use bailout_heap::FieldRepresentation::{self, Double, Smi, Tagged};
use bailout_heap::layout::{ElementsKind, InstanceType};
use bailout_heap::{Attributes, Edge, FieldType, Heap, Root, ShapeChange, Value};

fn name(heap: &Heap, letter: char) -> Value {
    heap.character_string(letter as u16).unwrap()
}

fn shape_with(heap: &mut Heap, letters: &str, representation: FieldRepresentation) -> Value {
    let root = heap.root_shape(Root::new(InstanceType::Object, Value::NULL, 1)).unwrap();
    letters.chars().fold(root, |shape, letter| {
        heap.transition(
            shape,
            Edge::data(name(heap, letter), Attributes::ALL),
            FieldType { representation, ..FieldType::ANY },
        )
        .unwrap()
    })
}

#[test]
fn the_order_of_properties_decides_the_shape() {
    let heap = &mut Heap::new(false);
    assert_eq!(shape_with(heap, "xy", Smi), shape_with(heap, "xy", Smi));
    assert_ne!(shape_with(heap, "xy", Smi), shape_with(heap, "yx", Smi));
}

#[test]
fn a_shape_does_not_see_what_its_children_added() {
    let heap = &mut Heap::new(false);
    let [parent, first, second] = ["x", "xy", "xz"].map(|letters| shape_with(heap, letters, Smi));
    let has = |shape, letter| heap.shape(shape).find(name(heap, letter)).is_some();
    assert!(has(first, 'y') && has(second, 'z') && has(second, 'x'));
    assert!(!has(parent, 'y') && !has(second, 'y') && !has(first, 'z'));
}

#[test]
fn fields_overflow_into_the_property_array() {
    let heap = &mut Heap::new(false);
    let shape = shape_with(heap, "abcdef", Smi);
    let fields = heap.shape(shape).entries().into_iter().map(|(_, entry)| heap.field_of(shape, entry));
    let places: Vec<_> = fields.map(|field| (field.in_object, field.offset)).collect();
    assert_eq!(places, [(true, 12), (false, 8), (false, 12), (false, 16), (false, 20), (false, 24)]);
    assert_eq!(heap.shape(shape).property_capacity(), 8);
}

#[test]
fn a_double_deprecates_the_subtree_and_any_other_value_does_not() {
    let heap = &mut Heap::new(false);
    let [owner, leaf] = ["x", "xy"].map(|letters| shape_with(heap, letters, Smi));
    assert!(heap.shape(leaf).is_stable() && !heap.shape(owner).is_stable());
    heap.take_shape_changes();
    let replacement = shape_with(heap, "x", Double);
    assert_eq!(
        heap.take_shape_changes(),
        [owner, leaf].map(|shape| ShapeChange::Deprecated { shape, owner })
    );
    let updated = heap.updated_shape(leaf).unwrap();
    assert_eq!(heap.shape(updated).parent, Some(replacement));

    heap.take_shape_changes();
    let from = heap.shape(replacement).field_type;
    assert_eq!(shape_with(heap, "x", Tagged), replacement);
    assert_eq!(heap.take_shape_changes(), [ShapeChange::Generalized { owner: replacement, from }]);
}

#[test]
fn unused_shapes_are_collected() {
    let heap = &mut Heap::new(true);
    let [parent, kept, dropped] = ["x", "xy", "xz"].map(|letters| shape_with(heap, letters, Smi));
    heap.collect(vec![kept]).unwrap();
    assert!(heap.survived(parent) && !heap.survived(dropped));
    assert_eq!(heap.find_transition(parent, Edge::data(name(heap, 'z'), Attributes::ALL)), None);
    assert_eq!(shape_with(heap, "xy", Smi), kept);
}

#[test]
fn elements_kinds_join_to_the_least_that_holds_both() {
    use ElementsKind::{HoleyDouble, HoleyObject, HoleySmi, PackedDouble, PackedObject, PackedSmi};
    assert_eq!(PackedSmi.join(PackedDouble), PackedDouble);
    assert_eq!(HoleySmi.join(PackedDouble), HoleyDouble);
    assert_eq!(PackedObject.join(HoleyDouble), HoleyObject);
    assert_eq!(PackedObject.join(PackedSmi), PackedObject);
}

//! How two shapes differ.

use bailout_heap::{FieldRepresentation, Mode, Value};
use bailout_runtime::Vm;

use crate::report::DifferenceKind;

pub struct Difference {
    pub expected: Value,
    pub actual: Value,
    pub kind: DifferenceKind,
    /// Their keys.
    pub properties: Vec<Value>,
}

/// Compares with the accepted shape that agrees with `actual` in the most respects, and then in the most keys.
pub fn nearest(vm: &Vm, accepted: &[Value], actual: Value) -> Option<Difference> {
    let differences = accepted.iter().rev().map(|&expected| {
        let (kind, properties) = compare(vm, expected, actual);
        Difference { expected, actual, kind, properties }
    });
    differences.max_by_key(|difference| {
        let unshared =
            only_in(vm, actual, difference.expected).len() + only_in(vm, difference.expected, actual).len();
        let respects = match difference.kind {
            DifferenceKind::MissingProperties | DifferenceKind::OtherProperties => {
                DifferenceKind::ExtraProperties
            }
            kind => kind,
        };
        (respects as u8, std::cmp::Reverse(unshared))
    })
}

/// The keys that the first shape has and the second lacks.
pub fn only_in(vm: &Vm, shape: Value, other: Value) -> Vec<Value> {
    keys(vm, shape).filter(|&key| vm.heap.shape(other).find(key).is_none()).collect()
}

fn compare(vm: &Vm, expected: Value, actual: Value) -> (DifferenceKind, Vec<Value>) {
    use DifferenceKind::*;
    let (old, new) = (vm.heap.shape(expected), vm.heap.shape(actual));
    let kind = match () {
        () if expected == actual => ChangedInLoop,
        () if old.root.instance_type != new.root.instance_type => KindOfObject,
        () if old.root.prototype != new.root.prototype => Prototype,
        () if (old.mode == Mode::Dictionary) != (new.mode == Mode::Dictionary) => Dictionary,
        () if old.root.extensible != new.root.extensible => Extensibility,
        () if old.root.elements_kind != new.root.elements_kind => Elements,
        // A function gets its `name` and `length` only when they are first needed.
        () if old.root.lazy != new.root.lazy => OwnShape,
        () => return compare_properties(vm, expected, actual),
    };
    (kind, Vec::new())
}

fn compare_properties(vm: &Vm, expected: Value, actual: Value) -> (DifferenceKind, Vec<Value>) {
    use DifferenceKind::*;
    let (old, new) = (vm.heap.shape(expected), vm.heap.shape(actual));
    let (extra, missing) = (only_in(vm, actual, expected), only_in(vm, expected, actual));
    let attributes = |shape: Value, key: Value| {
        let entry = vm.heap.shape(shape).find(key)?;
        Some((
            entry.attributes,
            entry.owner.map_or([Value::UNDEFINED; 2], |owner| vm.heap.shape(owner).accessors),
        ))
    };
    let redefined: Vec<Value> =
        keys(vm, actual).filter(|&key| attributes(expected, key) != attributes(actual, key)).collect();
    let (widened, outdated) = (widened(vm, expected, actual), widened(vm, actual, expected));
    match () {
        () if !extra.is_empty() => {
            (if missing.is_empty() { ExtraProperties } else { OtherProperties }, extra)
        }
        () if !missing.is_empty() => (MissingProperties, missing),
        () if !keys(vm, expected).eq(keys(vm, actual)) => (Order, Vec::new()),
        () if !redefined.is_empty() => (Attributes, redefined),
        () if old.mode != Mode::Shared || new.mode != Mode::Shared => (OwnShape, Vec::new()),
        () if old.root.room != new.root.room => (Size, Vec::new()),
        () if !widened.is_empty() => (WidenedFields, widened),
        () if !outdated.is_empty() => (OutdatedFields, outdated),
        () if old.deprecated || new.deprecated => (Remade, Vec::new()),
        () => (Other, Vec::new()),
    }
}

/// The fields that hold only Smis in a deprecated shape, and more in the other.
fn widened(vm: &Vm, narrow: Value, wide: Value) -> Vec<Value> {
    let holds_smis = |shape: Value, key: Value| {
        let entry = vm.heap.shape(shape).find(key);
        entry
            .is_some_and(|entry| vm.heap.field_of(shape, entry).ty.representation == FieldRepresentation::Smi)
    };
    // The shapes are the same up to the field that split them, and those after it have each their own history.
    let ancestors = std::iter::successors(Some(narrow), |&shape| vm.heap.shape(shape).parent);
    let retired = ancestors.filter(|&shape| vm.heap.shape(shape).deprecated);
    let fields = retired.filter_map(|shape| Some(vm.heap.shape(shape).last_entry()?.0));
    let mut fields: Vec<Value> =
        fields.filter(|&key| holds_smis(narrow, key) && !holds_smis(wide, key)).collect();
    fields.reverse();
    fields
}

fn keys(vm: &Vm, shape: Value) -> impl Iterator<Item = Value> {
    vm.heap.shape(shape).entries().into_iter().map(|(key, _)| key)
}

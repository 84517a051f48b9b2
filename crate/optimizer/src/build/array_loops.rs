//! `forEach`, `map` and their kin, inlined for one call site.
//!
//! They are written in JavaScript, and all callers share their feedback. Code that was built on that
//! would deoptimize in one function for what another has never passed. So, as in V8, the shapes that
//! the call site has seen are all the feedback there is:
//!
//! ```text
//! list.map(f)      CheckMaps list           from the load of `map`
//!                  loop: CheckMaps list     f may have changed it
//!                        CheckBounds        or made it shorter
//!                        f(list[index])     inlined only if it is known, never on a guess
//! ```
//!
//! If one of those guards fails, the call site calls the built-in from then on.

use super::calls::Invocation;
use super::elements::{Container, take_same_values};
use super::properties::Case;
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, NodeId, Op, ShapeSet, Transition};
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use bailout_speculation::feedback::{AccessFeedback, KeyFeedback};
use bailout_speculation::{Assumption, BuiltinFacts};

impl Builder<'_, '_> {
    pub(super) fn is_in_array_loop(&self) -> bool {
        self.frame().looped_array.is_some()
    }

    pub(super) fn is_looped_array(&self, value: NodeId) -> bool {
        self.frame().looped_array.is_some_and(|(array, _)| array == self.original(value))
    }

    /// One loop serves several kinds of array only if their elements have one size.
    pub(super) fn shapes_to_loop_over(&self, array: NodeId) -> Option<ShapeSet> {
        let shapes = self.shapes_of_array(array)?;
        let doubles = self.kinds_of(shapes).filter(|kind| kind.holds_doubles()).count();
        (doubles == 0 || doubles == shapes.as_slice().len()).then_some(shapes)
    }

    /// Gives the array, checked.
    pub(super) fn enter_array_loop(&mut self, array: NodeId, shapes: ShapeSet) -> NodeId {
        self.compilation.assume(Assumption::NoElementsOnPrototypes, self.site());
        self.check_shapes(array, shapes.as_slice(), false)
    }

    /// What stands for the current access's own feedback in such a loop. Of other objects it knows nothing.
    pub(super) fn feedback_of_call_site(&self) -> Option<AccessFeedback> {
        let (_, shapes) = self.frame().looped_array?;
        let shapes = if self.is_looped_array(self.inputs()[0]) { shapes } else { ShapeSet::EMPTY };
        Some(AccessFeedback { hole: true, ..AccessFeedback::new(KeyFeedback::Index, shapes.as_slice()) })
    }

    /// `index in array`, right after that element was read.
    pub(super) fn has_element(&mut self, array: NodeId, index: NodeId) -> Built {
        let shapes = self.frame().looped_array.map_or(ShapeSet::EMPTY, |(_, shapes)| shapes);
        let kind = self.kinds_of(shapes).fold(ElementsKind::PackedSmi, ElementsKind::join);
        if !kind.is_holey() {
            return Ok(self.oddball(Value::TRUE));
        }
        let array = self.check_shapes(array, shapes.as_slice(), false);
        let length = self.emit(Op::LoadField(FieldAccess::ARRAY_LENGTH), &[array]);
        let index = self.check_below(index, length);
        let elements = self.emit(Op::LoadField(FieldAccess::ELEMENTS), &[array]);
        let is_hole = if kind.holds_doubles() {
            self.emit(Op::ElementIsHole, &[elements, index])
        } else {
            let item = self.emit(Op::LoadElement(kind), &[elements, index]);
            self.is_oddball(item, Value::HOLE)
        };
        Ok(self.emit(Op::BooleanNot, &[is_hole]))
    }

    /// Nothing but an ordinary array gets here, so this is always a leaf call.
    pub(super) fn end_of_holes(
        &mut self,
        builtin: BuiltinFacts,
        callee: NodeId,
        call: &Invocation,
    ) -> Option<Built> {
        self.frame().looped_array?;
        let index = self.call_leaf(builtin, callee, call);
        Some(Ok(self.check(index, Class::Smi)))
    }

    pub(super) fn array_to_map_into(&mut self, callee: NodeId, call: &Invocation) -> Option<Built> {
        self.frame().looped_array?;
        let [from, to] = [ElementsKind::PackedSmi, ElementsKind::HoleySmi]
            .map(|kind| self.compilation.broker.array_shape(kind));
        let array = self.call_native(callee, call);
        Some(array.inspect(|&array| {
            self.emit(Op::TransitionElementsKind(Transition { from, to }), &[array]);
        }))
    }

    /// The result of `map` or `filter` widens as it must, with no guard.
    pub(super) fn add_to_result(&mut self, result: NodeId, index: NodeId, value: NodeId) -> Built {
        use ElementsKind::{HoleyDouble, HoleyObject, HoleySmi, PackedDouble, PackedObject, PackedSmi};
        let case = |kind| Case {
            shapes: vec![self.compilation.broker.array_shape(kind)],
            action: Container::Array(kind),
        };
        let cases = [PackedObject, HoleyObject, PackedSmi, HoleySmi, PackedDouble, HoleyDouble].map(case);
        self.store_without_guards(
            result,
            index,
            value,
            super::elements::merge_arrays(cases.into(), take_same_values),
        )
    }
}

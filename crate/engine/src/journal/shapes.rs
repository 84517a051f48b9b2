//! Hidden classes in the report.

use bailout_heap::layout::InstanceType;
use bailout_heap::{FieldRepresentation, Mode, Value};
use bailout_runtime::Vm;

use super::state::Journal;
use crate::program::Program;
use crate::report::ShapeReport;
use crate::wording::feedback;

impl Journal {
    /// Lists the shape and its ancestors, and returns its id.
    pub(super) fn list_shape(&mut self, vm: &Vm, shape: Value) -> u32 {
        for shape in std::iter::successors(Some(shape), |&shape| vm.heap.shape(shape).parent) {
            // A shape may have been deprecated since it was listed, and that of a single object changes in place.
            let data = vm.heap.shape(shape);
            let is_current =
                |listed: &ShapeReport| data.mode == Mode::Shared && listed.deprecated == data.deprecated;
            if self.shapes.get(&data.id).is_some_and(is_current) {
                break;
            }
            let report = shape_entry(&self.program, vm, vm.shape_report(shape));
            self.spend(1 + report.properties.len() / 8);
            self.shapes.insert(report.id, report);
        }
        vm.heap.shape(shape).id
    }

    pub(super) fn list_all_shapes(&mut self, vm: &Vm) {
        let mut shapes = vm.shape_reports();
        shapes.sort_unstable_by_key(|shape| shape.id);
        for facts in shapes {
            if let Some(listed) = self.shapes.get_mut(&facts.id) {
                listed.deprecated = facts.deprecated;
            } else if self.has_room() {
                self.list_shape(vm, facts.shape);
            }
        }
    }
}

pub fn shape_entry(program: &Program, vm: &Vm, facts: bailout_runtime::ShapeReport) -> ShapeReport {
    let added = facts.parent.and(facts.fields.last()).map(|(name, field)| {
        let holds = match field.ty.representation {
            FieldRepresentation::Smi => "small integers",
            FieldRepresentation::Double => "numbers",
            FieldRepresentation::HeapObject if field.ty.class.is_some() => "objects of one shape",
            FieldRepresentation::HeapObject => "anything but small integers",
            FieldRepresentation::Tagged => "any value",
        };
        format!("add {name}, for {holds}")
    });
    let properties: Vec<String> = facts.fields.into_iter().map(|(name, _)| name).collect();
    let has_elements = matches!(facts.instance_type, InstanceType::Array | InstanceType::TypedArray);
    ShapeReport {
        id: facts.id,
        parent: facts.parent,
        name: facts.class,
        transition: added,
        properties,
        elements: has_elements.then(|| feedback::elements(facts.elements_kind)),
        dictionary: facts.dictionary,
        deprecated: facts.deprecated,
        made_at: facts.made_at.and_then(|site| program.site_range(vm, site)),
        example: Vec::new(),
    }
}

//! The names, parameters and explanations of operators.

use super::Printer;
use crate::ir::{Abstract, AbstractKind, Hint, NumberOp, Op, OpKind, Proof, Region, Resume, Zeros};
use bailout_heap::Value;
use strum::{EnumMessage, VariantArray};

const TERMINATORS: [(&str, &str); 4] = [
    ("Goto", "Goes to a block, and passes it a value for each of its parameters."),
    ("Branch", "Goes to the first block if the condition is true, and otherwise to the second."),
    ("Return", "Returns a value to the caller."),
    ("Unreachable", "Control never gets here: the line above deoptimizes or throws."),
];

/// Each operator's name, with its one-line explanation.
pub fn glossary() -> Vec<(String, &'static str)> {
    fn entries<T: VariantArray + EnumMessage + ToString>() -> impl Iterator<Item = (String, &'static str)> {
        T::VARIANTS
            .iter()
            .map(|variant| (variant.to_string(), variant.get_documentation().unwrap_or_default()))
    }
    let operators = entries::<OpKind>().chain(entries::<AbstractKind>()).chain(entries::<NumberOp>());
    let is_printed = |entry: &(String, _)| {
        entry.0 != OpKind::Abstract.to_string() && entry.0 != AbstractKind::Number.to_string()
    };
    operators.filter(is_printed).chain(TERMINATORS.map(|(name, text)| (name.to_owned(), text))).collect()
}

pub fn name(op: &Op) -> String {
    match op {
        Op::Abstract(Abstract::Number(op, _)) => op.to_string(),
        Op::Abstract(op) => AbstractKind::from(op).to_string(),
        op => OpKind::from(op).to_string(),
    }
}

impl Printer<'_> {
    /// What stands in brackets after an operator's name.
    pub(super) fn details(&self, op: &Op) -> Option<String> {
        Some(match *op {
            Op::Abstract(Abstract::Number(_, Hint::SignedSmall)) => "SignedSmall".to_owned(),
            Op::CheckedInt32Mul(zeros)
            | Op::CheckedInt32Div(zeros)
            | Op::CheckedInt32Mod(zeros)
            | Op::CheckedFloat64ToInt32(zeros)
            | Op::CheckedTaggedToInt32(zeros)
            | Op::Abstract(Abstract::CheckInt32(zeros)) => {
                (zeros == Zeros::Distinguish).then(|| "check -0".to_owned())?
            }
            Op::FrameState(info) => {
                let side = if info.resume == Resume::Before { "before" } else { "after" };
                format!("{}, {side} @{}", self.broker.bytecode(info.function).label, info.offset)
            }
            Op::VirtualObject(id, allocation) => format!("object#{id}, {allocation}"),
            Op::Parameter(register) | Op::OsrValue(register) => register.to_string(),
            Op::Refine(refinement) => match refinement.proof {
                Proof::Comparison { below, strict, .. } => {
                    format!(
                        "{}{}: {}",
                        if below { "<" } else { ">" },
                        if strict { "" } else { "=" },
                        refinement.refining
                    )
                }
                Proof::Fixed | Proof::Branch | Proof::Guard | Proof::Equality => {
                    refinement.refining.to_string()
                }
            },
            Op::CountTicks(count) => count.to_string(),
            Op::GrowProperties(capacity) => capacity.to_string(),
            Op::Float64Call(function) => function.to_string(),
            Op::ObjectIs(class) | Op::Check(class) => class.to_string(),
            Op::CompareMaps(values) | Op::CheckMaps { shapes: values, .. } | Op::CheckValue(values, _) => {
                self.heap_values(values.as_slice())
            }
            Op::TransitionElementsKind { from, to } => self.heap_values(&[from, to]),
            Op::DeoptimizeIf(reason) | Op::Deoptimize(reason) => reason.to_string(),
            Op::Allocate(allocation) => allocation.to_string(),
            Op::LoadField(access) | Op::StoreField(access) => {
                format!("{}, +{}", self.region(access.region), access.offset)
            }
            Op::LoadElement(kind)
            | Op::StoreElement(kind)
            | Op::LoadTypedElement(kind)
            | Op::StoreTypedElement(kind) => format!("{kind:?}"),
            Op::Generic(generic) => generic.opcode.to_string(),
            _ => return None,
        })
    }

    fn region(&self, region: Region) -> String {
        match region {
            Region::Shape => "shape".to_owned(),
            Region::PropertyArray => "properties".to_owned(),
            Region::ElementsPointer | Region::Elements | Region::TypedElements => "elements".to_owned(),
            Region::ArrayLength => "length".to_owned(),
            Region::Property(name) | Region::Global(name) => self.heap_values(&[name]),
            Region::ContextSlot(slot) => format!("slot {slot}"),
            Region::Immutable(name) => name.to_owned(),
        }
    }

    pub(super) fn heap_values(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.broker.describe(value)).collect::<Vec<_>>().join(", ")
    }
}

//! What operators carry besides their inputs.

use super::{
    Class, FieldAccess, FrameInfo, MachineTypes, NumberOp, Reason, Region, Representation, Resume, ShapeSet,
};
use crate::types::{Kinds, Type};
use bailout_bytecode::{Opcode, Register};
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use bailout_speculation::Broker;
pub use bailout_speculation::MathFunction;
use strum::Display;

/// What feedback suggests about an operation's inputs and result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// They were all Smis, so lowering may use int32 and deoptimize when that is not enough.
    SignedSmall,
    Number,
}

/// Whether anything can tell -0 from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Zeros {
    Distinguish,
    Identify,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Refinement {
    pub proof: Proof,
    /// What the test proved. The node's own type is this, intersected with its input's.
    pub refining: Type,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Proof {
    /// The refining type holds wherever this node stands, so it must not move.
    Fixed,
    /// The branch that leads here proved it.
    Branch,
    /// A guard among its inputs proved it, so it may follow that guard.
    Guard,
    /// A comparison with its ground proved it; the typer derives the refining type from that.
    Comparison { below: bool, strict: bool, held: bool },
    /// It was found equal to its ground.
    Equality,
}

/// What an `Allocate` makes. Its inputs are the object's tagged words, from the shape on, except
/// that a float64 backing store has float64s after its shape and capacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Allocation {
    Object,
    Array,
    Closure,
    Context,
    Elements,
    DoubleElements,
}

impl Allocation {
    /// How it holds what follows its first two words.
    pub fn contents(self) -> Representation {
        if self == Self::DoubleElements { Representation::Float64 } else { Representation::Tagged }
    }

    pub fn kinds(self) -> Kinds {
        match self {
            Self::Object | Self::Array => Kinds::OBJECT,
            Self::Closure => Kinds::FUNCTION,
            Self::Context | Self::Elements | Self::DoubleElements => Kinds::INTERNAL,
        }
    }
}

/// An object that was never allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VirtualInfo {
    /// What an `ObjectReference` calls it.
    pub id: u32,
    pub allocation: Allocation,
}

/// What a `CheckMaps` is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MapCheck {
    /// The object of an access.
    Object,
    /// The same, but an object with a deprecated shape is first moved to the one that replaced it.
    Migrating,
    /// A value on its way into a field that has only held objects of one shape.
    Stored,
}

/// From one shape of arrays to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Transition {
    pub from: Value,
    pub to: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallInfo {
    /// The callee's shared function, if it is known. Otherwise the callee may not even be callable.
    pub shared: Option<Value>,
    /// A handler follows: the call gives `Value::EXCEPTION` instead of unwinding this frame.
    pub catches: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GenericInfo {
    pub opcode: Opcode,
    /// As for a call.
    pub catches: bool,
    /// With these inputs it runs no JavaScript and changes no object, though it may still throw.
    pub harmless: bool,
}

/// What the type of an operator's parameter must tell the printer and the collector.
pub(crate) trait Parameter {
    /// A listing shows the first of an operator's parameters that has a text.
    fn text(&self, _: &dyn Broker) -> Option<String> {
        None
    }

    /// The objects that the code will name, and that must therefore outlive it.
    fn heap_objects(&self) -> Vec<Value> {
        Vec::new()
    }
}

macro_rules! shown_as_they_display {
    ($($Type:ty),+) => {$(
        impl Parameter for $Type {
            fn text(&self, _: &dyn Broker) -> Option<String> {
                Some(self.to_string())
            }
        }
    )+};
}

shown_as_they_display!(i32, u32, Allocation, Class, MathFunction, Opcode, Reason, Register, Type);

impl Parameter for bool {}
impl Parameter for MapCheck {}
impl Parameter for u64 {}
impl Parameter for MachineTypes {}
impl Parameter for NumberOp {}

impl Parameter for Value {
    fn heap_objects(&self) -> Vec<Value> {
        vec![*self]
    }
}

impl Parameter for CallInfo {
    fn heap_objects(&self) -> Vec<Value> {
        Vec::from_iter(self.shared)
    }
}

impl Parameter for ShapeSet {
    fn text(&self, broker: &dyn Broker) -> Option<String> {
        Some(self.iter().map(|value| broker.describe(value)).collect::<Vec<_>>().join(", "))
    }

    fn heap_objects(&self) -> Vec<Value> {
        self.iter().collect()
    }
}

impl Parameter for Transition {
    fn text(&self, broker: &dyn Broker) -> Option<String> {
        Some(format!("{}, {}", broker.describe(self.from), broker.describe(self.to)))
    }

    fn heap_objects(&self) -> Vec<Value> {
        vec![self.from, self.to]
    }
}

impl Parameter for Hint {
    fn text(&self, _: &dyn Broker) -> Option<String> {
        (*self == Hint::SignedSmall).then(|| "SignedSmall".to_owned())
    }
}

impl Parameter for Zeros {
    fn text(&self, _: &dyn Broker) -> Option<String> {
        (*self == Zeros::Distinguish).then(|| "check -0".to_owned())
    }
}

impl Parameter for ElementsKind {
    fn text(&self, _: &dyn Broker) -> Option<String> {
        Some(format!("{self:?}"))
    }
}

impl Parameter for GenericInfo {
    fn text(&self, _: &dyn Broker) -> Option<String> {
        Some(self.opcode.to_string())
    }
}

impl Parameter for VirtualInfo {
    fn text(&self, _: &dyn Broker) -> Option<String> {
        Some(format!("object#{}, {}", self.id, self.allocation))
    }
}

impl Parameter for FrameInfo {
    fn text(&self, broker: &dyn Broker) -> Option<String> {
        let side = if self.resume == Resume::Before { "before" } else { "after" };
        Some(format!("{}, {side} @{}", broker.bytecode(self.function).label, self.offset))
    }
}

impl Parameter for Refinement {
    fn text(&self, _: &dyn Broker) -> Option<String> {
        let Proof::Comparison { below, strict, .. } = self.proof else {
            return Some(self.refining.to_string());
        };
        Some(format!("{}{}: {}", if below { "<" } else { ">" }, if strict { "" } else { "=" }, self.refining))
    }
}

impl Parameter for FieldAccess {
    fn text(&self, broker: &dyn Broker) -> Option<String> {
        let region = match self.region {
            Region::Shape => "shape".to_owned(),
            Region::PropertyArray => "properties".to_owned(),
            Region::ElementsPointer | Region::Elements | Region::TypedElements => "elements".to_owned(),
            Region::ArrayLength => "length".to_owned(),
            Region::Property(name) | Region::Global(name) => broker.describe(name),
            Region::ContextSlot(slot) => format!("slot {slot}"),
            Region::Immutable(name) => name.to_owned(),
        };
        let home = if self.makes_box { ", in a new box" } else { ", in its box" };
        let home = if self.representation == Representation::Float64 { home } else { "" };
        Some(format!("{region}, +{}{home}", self.offset))
    }
}

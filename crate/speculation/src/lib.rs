//! All that the optimizer may know about the running program.
//!
//! The runtime gathers [`feedback`] and answers as a [`Broker`]; the optimizer reads the one and
//! asks the other. Neither of the two depends on the other's crate.

mod broker;
mod builtin;
pub mod feedback;
mod ids;
pub mod number;
mod plan;

pub use bailout_heap::{Field, FieldRepresentation, FieldType};
pub use broker::{ArgumentsTemplate, Broker, Callee, FunctionFacts, Global, GlobalState, ShapeFacts};
pub use builtin::{BuiltinFacts, CODE_POINT_LIMIT, Expect, Inline, MAX_LEAF_ARGUMENTS, MathFunction};
pub use ids::{FunctionId, Site};
pub use plan::{Assumption, Load, Plan, Store};

/// The same as V8's.
pub const MAX_STRING_LENGTH: u32 = (1 << 29) - 24;

//! The intermediate form: blocks of typed SSA values. Its invariants are listed in the verifier.

mod access;
mod control_flow;
mod declare;
mod effects;
mod frame_state;
mod graph;
mod number_operators;
mod op;
mod operators;
mod parameters;
mod reason;
mod representation;

pub use access::{Class, FieldAccess, Place, Region, ShapeSet, SlotAccess};
pub use control_flow::{ControlFlow, Loop};
pub use effects::{Effects, Writes};
pub use frame_state::{
    FlatFrame, FlatObject, FlatState, FrameInfo, MachineType, MachineTypes, Resume, StateEntry, StateInputs,
};
pub use graph::{Block, BlockId, Graph, Inputs, Node, NodeId, Terminator};
pub use number_operators::NumberOp;
pub use op::Named;
pub use operators::*;
pub use parameters::*;
pub use reason::Reason;
pub use representation::Representation;

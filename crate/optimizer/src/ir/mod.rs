//! The intermediate form: blocks of typed SSA values. Its invariants are listed in the verifier.

mod access;
mod control_flow;
mod effects;
mod frame_state;
mod graph;
mod op;
mod reason;
mod representation;

pub use access::{Class, FieldAccess, Region, ShapeSet};
pub use bailout_speculation::MathFunction;
pub use control_flow::{ControlFlow, Loop};
pub use effects::{Effects, Writes};
pub use frame_state::{
    FlatFrame, FlatObject, FlatState, FrameInfo, MachineType, Resume, StateEntry, StateInputs,
};
pub use graph::{Block, BlockId, Graph, Node, NodeId, Terminator};
pub use op::{
    Abstract, AbstractKind, Allocation, CallInfo, GenericInfo, Hint, NumberOp, Op, OpKind, Proof, Refinement,
    Zeros,
};
pub use reason::Reason;
pub use representation::Representation;

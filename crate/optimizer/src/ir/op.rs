//! What follows from the operator table.

use super::{Family, Inputs, Node, NodeId, Op, OpKind, Operation, Proof, Refinement};
use crate::types::Type;

/// A family of operations, whose inputs have names.
pub trait Named {
    fn into_parts(self) -> (Op, Inputs);
}

impl Op {
    pub fn refine(proof: Proof, refining: Type) -> Op {
        Op::Refine(Refinement { proof, refining })
    }

    /// What listings and the glossary call it.
    pub fn name(&self) -> String {
        if let Op::Number(op, _) = self { op.to_string() } else { OpKind::from(self).to_string() }
    }

    pub fn is_constant(&self) -> bool {
        self.family() == Family::Constant
    }

    /// Whether the node is a frame state or a part of one.
    pub fn is_state(&self) -> bool {
        self.family() == Family::State
    }

    pub fn is_floating(&self) -> bool {
        self.is_constant() || self.is_state()
    }

    /// Whether it calls out, and so needs the frame state for a lazy deopt.
    pub fn is_call(&self) -> bool {
        self.effects().calls
    }
}

impl Node {
    /// The node's operator, parameters and inputs, by name.
    pub fn operation(&self) -> Operation {
        self.op.applied_to(&self.inputs).expect("a node has the inputs that its operator declares")
    }

    pub fn set_operation(&mut self, operation: impl Named) {
        (self.op, self.inputs) = operation.into_parts();
    }

    /// The input that the node passes on under a new name, if that is all that its value is.
    pub fn renamed(&self) -> Option<NodeId> {
        self.op.renamed(&self.inputs)
    }

    /// The first input: what a test, a check or an access is about.
    pub fn subject(&self) -> Option<NodeId> {
        self.inputs.first().copied()
    }
}

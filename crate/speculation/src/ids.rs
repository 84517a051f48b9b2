//! The names by which both tiers know functions and instructions.

/// Names a function's bytecode and feedback, which all its closures share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FunctionId(pub u32);

/// One instruction of one function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site {
    pub function: FunctionId,
    pub offset: bailout_bytecode::Offset,
}

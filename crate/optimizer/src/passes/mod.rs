//! The passes, each in a file or folder of its own. `optimize` gives their order.

pub mod assertions;
pub mod cleanup;
pub mod dead_code;
pub mod escape_analysis;
pub mod folding;
pub mod gvn;
pub mod licm;
pub mod load_elimination;
pub mod loop_variables;
pub mod lowering;
pub mod refinement;
pub mod store_elimination;
pub mod threading;
pub mod typer;

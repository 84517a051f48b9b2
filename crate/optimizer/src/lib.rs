//! The typed SSA form and the passes over it.

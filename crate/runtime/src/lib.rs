//! The interpreter, its feedback and the built-ins.

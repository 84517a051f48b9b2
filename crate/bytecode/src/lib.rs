//! The opcode table, and the compiler from JavaScript to bytecode.

//! From lowered SSA to x86 bytes, deopt tables and safepoint tables.

//! Records each instruction around one deopt, for stepping through it.
//!
//! A run is deterministic, so it is simply played again: at full speed up to the deopt's last few
//! ticks, and then one instruction at a time. Stepping back is then only a walk through the record.

mod machine_state;
mod recorder;

pub use recorder::trace;

//! All that runs later: promises, suspended functions, and the event loop that drives them.
//!
//! Time is virtual. When only timers are left, the clock jumps to the next one, so a run never
//! waits, and the order of its callbacks is the same on every machine.

mod async_generators;
mod coroutines;
mod event_loop;
mod promise_state;
mod promises;
mod queues;
mod tasks;
mod timers;

pub(crate) use async_generators::AsyncGenerator;
pub(crate) use promises::Capability;
pub(crate) use queues::{Listener, Queues};
pub use tasks::Settled;
pub(crate) use tasks::{Action, Task};
pub(crate) use timers::{Schedule, Timer};

//! Sets the deopts that V8 logged for a program beside Bailout's own.
//!
//! | File | Job |
//! | --- | --- |
//! | `record` | V8's deopts, as an option or a permalink holds them |
//! | `log` | Reads them from a `v8.log`, or from what `--trace-deopt-verbose` prints |
//! | `scripts` | Finds V8's scripts among the run's sources, and whether its positions fit them |
//! | `matching` | Pairs the two lists by line |

mod log;
mod matching;
pub(crate) mod record;
mod scripts;

pub use log::read_log;
pub(crate) use matching::compare;
pub use record::{V8Deopt, V8Place, V8Run};

//! The optimizing tier: when to compile, how to run the result, and how to get out of it again.
//!
//! Each file uses only those below it:
//!
//! | File | Job |
//! | --- | --- |
//! | `tier` | Answers the runtime |
//! | `machine`, `natives` | Run the code; steer the tiers as `%Natives` ask |
//! | `exits`, `hotness` | Take a deopt; compile what is hot |
//! | `budget` | Tells what is hot as V8 does |
//! | `lifecycle` | Compiles, installs, discards and releases code |
//! | `state`, `events` | What those share, and what they tell a [`Listener`] |
//! | `positions` | Leads from code to the source, and finds the guards to force |
//! | `materializer`, `deoptimizer` | Write the interpreter's frames; read them out of a machine frame |
//! | `policy`, `code_space`, `assertions` | The thresholds; where the code is; whether its values have their types |

mod assertions;
mod budget;
mod code_space;
mod deoptimizer;
mod events;
mod exits;
mod hotness;
mod lifecycle;
mod machine;
mod materializer;
mod natives;
mod policy;
mod positions;
mod state;
mod tier;
mod weak_code;

pub use code_space::Installed;
pub use deoptimizer::{Bits, Reading};
pub use events::{Cause, Deoptimization, Listener, Summary};
pub use materializer::{InFlight, Rebuilt};
pub use policy::{Obstacle, Policy, Standing};
pub use state::Jit;

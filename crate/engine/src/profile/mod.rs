//! What the run cost, and where. `docs/cost.md` has the method.
//!
//! | File | Job |
//! | --- | --- |
//! | `summary`, `cpuprofile` | Add the accounts up for the report, and for DevTools |
//! | `accounts` | Sorts all entries by the user's instruction that caused them |
//! | `books` | Listens to the run, and lists all that it has paid |
//! | `priced_code` | Turns the counts of one compilation into entries |
//! | `roles`, `uses` | What each node of a graph is for, and where a new object goes |
//! | `entry` | One line of the books |

mod accounts;
mod books;
mod cpuprofile;
mod entry;
mod priced_code;
mod roles;
mod summary;
mod uses;

pub use accounts::{Account, Accounts};
pub use books::{Books, Loss, LossKind};
pub use entry::{Entry, Item};
pub use roles::{Callee, Role};
pub use summary::summarize;
pub use uses::{Use, UseKind};

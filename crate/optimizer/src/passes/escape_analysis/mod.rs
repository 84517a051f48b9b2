//! Removes objects that never leave the function.
//!
//! If all that happens to `{ x, y }` is that its fields are written and read, the fields can be
//! plain values and the object need not exist. But a deopt hands the frame to the interpreter,
//! which expects a real object. So each frame state that holds one lists its current fields, and
//! the deoptimizer builds the object then:
//!
//! ```text
//! p = Allocate shape, …                (gone)
//! StoreField p.x, a                    (gone)
//! guard, state (p)                     guard, state (#0), with #0 = { shape, x: a }
//! LoadField p.x                        a
//! ```
//!
//! An object that is read back out of another escapes until that one is gone, so this goes in rounds.

mod candidates;
mod replacement;

use super::{cleanup, dead_code};
use crate::Failure;
use crate::compilation::Compilation;
use crate::ir::{Allocation, ControlFlow, Op};

const MAX_ROUNDS: usize = 4;

pub fn run(compilation: &mut Compilation<'_>) -> Result<(), Failure> {
    let mut next_id = 0;
    for _ in 0..MAX_ROUNDS {
        dead_code::sweep(&mut compilation.graph);
        let removable = candidates::find(&compilation.graph);
        if removable.is_empty() {
            break;
        }
        for object in &removable {
            let node = &compilation.graph[object.allocation];
            if let Op::Allocate(
                kind @ (Allocation::Object | Allocation::Array | Allocation::Closure | Allocation::Context),
            ) = node.op
            {
                compilation.remark(
                    node.site,
                    format!("allocation removed: this {kind} never leaves the optimized code"),
                );
            }
        }
        let flow = ControlFlow::new(&compilation.graph);
        replacement::remove(&mut compilation.graph, &flow, &removable, next_id);
        next_id += removable.len() as u32;
        cleanup::run(&mut compilation.graph);
    }
    Ok(())
}

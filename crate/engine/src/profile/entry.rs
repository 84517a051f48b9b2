//! One line of the books: what one bytecode instruction paid for one thing.

use std::ops::AddAssign;

use bailout_runtime::Site;
use bailout_runtime::ledger::{Bill, Purpose};

use super::roles::Role;
use crate::report::CostParts;

/// V8's built-ins have no inline caches, so what a shared one makes slow in Bailout's is priced like a fast access.
const ACCESS_IN_BUILTIN: u64 = 4;

#[derive(Clone, Copy)]
pub struct Entry {
    pub site: Site,
    pub compilation: Option<u32>,
    pub item: Item,
    pub times: u64,
    pub parts: CostParts,
}

#[derive(Clone, Copy)]
pub enum Item {
    Interpreted,
    Code(Role),
    Bill {
        purpose: Purpose,
        new_objects: u64,
        origin: Option<Site>,
    },
    /// This call's share of a built-in that is written in JavaScript.
    BuiltinShare,
    Compilation,
    Deopt,
}

impl Entry {
    pub fn of_bill(
        site: Site,
        compilation: Option<u32>,
        purpose: Purpose,
        bill: Bill,
        in_builtin: bool,
    ) -> Entry {
        let Bill { times, mut runtime, allocation, new_objects, origin } = bill;
        if in_builtin && matches!(purpose, Purpose::ManyShapes | Purpose::Other) {
            runtime = runtime.min(times * ACCESS_IN_BUILTIN);
        }
        let parts = CostParts { runtime, allocation, ..CostParts::default() };
        Entry { site, compilation, item: Item::Bill { purpose, new_objects, origin }, times, parts }
    }

    pub fn cost(&self) -> u64 {
        self.parts.total()
    }

    pub fn role(&self) -> Option<Role> {
        if let Item::Code(role) = self.item { Some(role) } else { None }
    }

    pub fn purpose(&self) -> Option<Purpose> {
        if let Item::Bill { purpose, .. } = self.item { Some(purpose) } else { None }
    }
}

impl CostParts {
    pub fn total(&self) -> u64 {
        self.x86 + self.interpreter + self.runtime + self.allocation + self.compiling + self.deopts
    }
}

impl AddAssign for CostParts {
    fn add_assign(&mut self, other: CostParts) {
        self.x86 += other.x86;
        self.interpreter += other.interpreter;
        self.runtime += other.runtime;
        self.allocation += other.allocation;
        self.compiling += other.compiling;
        self.deopts += other.deopts;
    }
}

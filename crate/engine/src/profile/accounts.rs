//! All entries, by the user's instruction that caused them.

use std::collections::BTreeMap;

use bailout_emulator::Emulator;
use bailout_runtime::ledger::{Purpose, price};
use bailout_runtime::{FunctionId, Site, Vm};

use super::books::Books;
use super::entry::{Entry, Item};
use super::roles::Role;
use crate::report::CostParts;

pub struct Accounts {
    pub by_site: BTreeMap<Site, Account>,
    pub total: CostParts,
}

/// Its entries are in the same order on every host.
#[derive(Default)]
pub struct Account {
    pub entries: Vec<Entry>,
}

impl Accounts {
    pub fn new(books: &Books, vm: &Vm, emulator: &Emulator) -> Accounts {
        let mut accounts = Accounts { by_site: BTreeMap::new(), total: CostParts::default() };
        let mut builtins: BTreeMap<FunctionId, CostParts> = BTreeMap::new();
        books.each_entry(vm, emulator, |entry| match vm.is_user_function(entry.site.function) {
            true => accounts.add(entry),
            false => *builtins.entry(entry.site.function).or_default() += entry.parts,
        });
        for (builtin, parts) in builtins {
            accounts.share_out(books, builtin, parts);
        }
        for account in accounts.by_site.values_mut() {
            account.entries.sort_by_key(|entry| {
                (entry.compilation, entry.purpose(), entry.purpose().map(|_| (entry.cost(), entry.times)))
            });
        }
        accounts
    }

    pub fn of_function(&self, function: FunctionId) -> impl Iterator<Item = (&Site, &Account)> {
        self.by_site.range(Site { function, offset: 0 }..=Site { function, offset: u32::MAX })
    }

    /// What the interpreter took for it.
    pub fn interpreted(&self, function: FunctionId) -> u64 {
        self.of_function(function)
            .flat_map(|(_, account)| &account.entries)
            .map(|entry| entry.parts.interpreter)
            .sum()
    }

    fn add(&mut self, entry: Entry) {
        self.total += entry.parts;
        self.by_site.entry(entry.site).or_default().entries.push(entry);
    }

    /// A built-in's code is shared, so each call pays by the share of its ticks that the samples saw.
    fn share_out(&mut self, books: &Books, builtin: FunctionId, parts: CostParts) {
        let [first, last] =
            [0, u32::MAX].map(|end| (builtin, Site { function: FunctionId(end), offset: end }));
        let mut callers: Vec<(Site, u64)> =
            books.builtin_callers.range(first..=last).map(|(key, &ticks)| (key.1, ticks)).collect();
        if callers.is_empty() {
            // Only the event loop has called it.
            callers.extend(self.by_site.keys().next().map(|&start| (start, 1)));
        }
        let mut ticks_left: u64 = callers.iter().map(|caller| caller.1).sum();
        let mut left = [parts.total() - parts.allocation, parts.allocation];
        for (site, ticks) in callers {
            let [runtime, allocation] = left
                .map(|cost| (u128::from(cost) * u128::from(ticks) / u128::from(ticks_left.max(1))) as u64);
            (left, ticks_left) = ([left[0] - runtime, left[1] - allocation], ticks_left - ticks);
            let parts = CostParts { runtime, allocation, ..CostParts::default() };
            self.add(Entry { site, compilation: None, item: Item::BuiltinShare, times: 0, parts });
        }
    }
}

impl Account {
    /// How often the instruction ran, in either tier.
    pub fn runs(&self) -> u64 {
        let interpreted = self.times(|entry| matches!(entry.item, Item::Interpreted));
        interpreted + self.compiled().map(|(_, runs, _)| runs).sum::<u64>()
    }

    /// For each compilation: how often the instruction ran there, and what it cost. A built-in's own work
    /// is left out, since that goes by its arguments.
    pub fn compiled(&self) -> impl Iterator<Item = (u32, u64, u64)> {
        self.entries.chunk_by(|a, b| a.compilation == b.compilation).filter_map(|entries| {
            let own = entries.iter().filter(|entry| entry.is_own_work());
            let runs = own.clone().filter(|entry| entry.role().is_some()).map(|entry| entry.times).max()?;
            let cost = |entry: &Entry| match entry.purpose() {
                Some(Purpose::Builtin) => entry.times * price::LEAF_CALL,
                _ => entry.cost(),
            };
            Some((entries[0].compilation?, runs, own.map(cost).sum()))
        })
    }

    pub fn cost(&self, wanted: impl Fn(&Entry) -> bool) -> u64 {
        self.entries.iter().filter(|entry| wanted(entry)).map(Entry::cost).sum()
    }

    pub fn times(&self, wanted: impl Fn(&Entry) -> bool) -> u64 {
        self.entries.iter().filter(|entry| wanted(entry)).map(|entry| entry.times).sum()
    }

    pub fn times_for(&self, purpose: Purpose) -> u64 {
        self.times(|entry| entry.purpose() == Some(purpose))
    }

    pub fn dearest(&self, wanted: impl Fn(&Entry) -> bool) -> Option<&Entry> {
        self.entries.iter().filter(|entry| wanted(entry)).max_by_key(|entry| entry.cost())
    }
}

impl Entry {
    /// Whether it pays for what the instruction does, rather than for the tier that does it.
    pub fn is_own_work(&self) -> bool {
        match self.item {
            Item::Code(role) => role != Role::Glue,
            Item::Bill { .. } | Item::BuiltinShare => true,
            Item::Interpreted | Item::Compilation | Item::Deopt => false,
        }
    }
}

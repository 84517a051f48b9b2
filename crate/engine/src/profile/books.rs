//! Listens to a run, and can list at any moment all that it has paid.
//!
//! The counts themselves lie with the interpreter, the emulator and the runtime's ledger. The books keep
//! what those cannot: the meaning of each x86 instruction, the entries of released code, and the tier's events.

use std::cell::RefCell;
use std::collections::BTreeMap;

use bailout_bytecode::Opcode;
use bailout_codegen::PointKind;
use bailout_emulator::Emulator;
use bailout_optimizer::ir::{Graph, Reason};
use bailout_optimizer::{History, Record};
use bailout_runtime::ledger::price;
use bailout_runtime::speculation::Assumption::{FieldClass, FieldRepresentation, NotDeprecated};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Address, FunctionId, Site, Vm};
use rustc_hash::FxHashMap;

use super::entry::{Entry, Item};
use super::priced_code::PricedCode;
use super::roles::Roles;
use crate::jit::{Cause, Deoptimization, Installed, Listener, Summary};
use crate::report::{CostParts, Progress};

/// Adding the books up takes a pass over all code. So much of that is free, and later passes are paid for in ticks.
const FREE_WORK: u64 = 300_000;
const TICKS_FOR_WORK: u64 = 2;
const MOMENTS_PER_DOUBLING: u64 = 16;
/// What an object of a literal or a closure is taken to measure, where the interpreter makes it.
const USUAL_OBJECT_BYTES: u64 = 32;

#[derive(Default)]
pub struct Books {
    /// By its address.
    live: BTreeMap<Address, PricedCode>,
    /// Of released code, compilations and deopts.
    closed: Vec<Entry>,
    closed_parts: CostParts,
    /// Where the same deopt has its entry, so that a million of them take no room.
    deopt_entries: FxHashMap<(u32, Site), usize>,
    keeps_counts: bool,
    /// Of released code, if the listing wants them.
    pub(super) old_counts: FxHashMap<u32, Vec<u64>>,
    /// By id: the function, and the price.
    pub compilations: Vec<(FunctionId, u64)>,
    pub losses: Vec<Loss>,
    /// What each function had cost in the interpreter when it was first compiled.
    pub cost_of_warming_up: FxHashMap<FunctionId, u64>,
    deopts: u32,
    pub warm_up_deopts: u32,
    last_guard: Option<(u32, Site)>,
    /// For each built-in that is written in JavaScript: how many ticks were seen in it, by the user's call.
    pub(super) builtin_callers: BTreeMap<(FunctionId, Site), u64>,
    last_sample: u64,
    pub(super) progress: Vec<Progress>,
    work: u64,
}

/// A compilation that was thrown away.
#[derive(Clone)]
pub struct Loss {
    pub compilation: u32,
    /// The guard that failed, or the instruction that relied on what changed.
    pub site: Site,
    pub kind: LossKind,
    /// The number of its first deopt among all of the run, and how many it had.
    pub deopt: Option<u32>,
    pub deopts: u64,
    /// The id of the next compilation, of any function.
    pub later: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LossKind {
    Guard(Reason),
    Invalidation { changed_at: Option<Site>, of_field_type: bool },
}

impl Books {
    pub fn new(keeps_counts: bool) -> Books {
        Books { keeps_counts, ..Books::default() }
    }

    /// In no fixed order.
    pub(super) fn each_entry(&self, vm: &Vm, emulator: &Emulator, mut visit: impl FnMut(Entry)) {
        self.closed.iter().copied().for_each(&mut visit);
        self.each_open_entry(vm, emulator, visit);
    }

    pub(super) fn live_code(&self) -> impl Iterator<Item = (u32, Address)> {
        self.live.iter().filter_map(|(&address, code)| Some((code.id?, address)))
    }

    /// Gives how much work that was.
    fn each_open_entry(&self, vm: &Vm, emulator: &Emulator, mut visit: impl FnMut(Entry)) -> u64 {
        let mut work = 0;
        for function in vm.interpreted_functions() {
            work += vm.interpreted_counts(function).len();
            each_interpreted(vm, function, &mut visit);
        }
        for (&address, code) in &self.live {
            work += code.size();
            code.each_entry(&emulator.counts(address), &mut visit);
        }
        for (site, purpose, bill) in vm.bills_of_bytecode() {
            visit(Entry::of_bill(site, None, purpose, bill, !vm.is_user_function(site.function)));
        }
        for (address, purpose, bill) in vm.bills_of_machine() {
            let code =
                self.live.range(..address).next_back().filter(|(_, code)| code.addresses.contains(&address));
            code.into_iter().for_each(|(_, code)| visit(code.entry_of_bill(address, purpose, bill)));
        }
        work as u64
    }

    fn close(&mut self, entry: Entry) {
        self.closed_parts += entry.parts;
        self.closed.push(entry);
    }

    fn note_builtin_caller(&mut self, vm: &Vm, ticks: u64) {
        if let Some(builtin) = vm.top_function().filter(|&function| !vm.is_user_function(function))
            && let Some(call) = vm.current_site()
        {
            *self.builtin_callers.entry((builtin, call)).or_default() += ticks;
        }
    }

    fn note_progress(&mut self, vm: &Vm, emulator: &Emulator) {
        let (tick, last) = (vm.ticks(), self.progress.last().map_or(0, |moment| moment.tick));
        if tick > last + last / MOMENTS_PER_DOUBLING && self.work <= FREE_WORK + tick / TICKS_FOR_WORK {
            let mut parts = self.closed_parts;
            self.work += self.each_open_entry(vm, emulator, |entry| parts += entry.parts);
            self.progress.push(Progress {
                tick,
                cost: parts.total(),
                tiering: parts.compiling + parts.deopts,
            });
        }
    }
}

impl Listener for RefCell<Books> {
    fn hears_of_builtins(&self) -> bool {
        true
    }

    fn compiled(&self, vm: &Vm, installed: &Installed, graph: &Graph, record: &Record, _: &History) {
        let mut books = self.borrow_mut();
        let code = PricedCode::new(installed, &Roles::new(vm, installed, graph, record));
        books.live.insert(installed.code.address, code);
        if installed.is_builtin {
            return;
        }
        let function = installed.function;
        let compiling = price::COMPILATION + installed.bytecode_size(vm) as u64 * price::COMPILED_BYTECODE;
        books.compilations.push((function, compiling));
        books.cost_of_warming_up.entry(function).or_insert_with(|| {
            let mut cost = 0;
            each_interpreted(vm, function, &mut |entry| cost += entry.parts.interpreter);
            cost
        });
        books.close(Entry {
            site: Site { function, offset: installed.osr.unwrap_or(0) },
            compilation: Some(installed.id),
            item: Item::Compilation,
            times: 1,
            parts: CostParts { compiling, ..CostParts::default() },
        });
    }

    fn deoptimized(&self, vm: &Vm, deoptimization: &Deoptimization) {
        let &Deoptimization { installed, point, forced, .. } = deoptimization;
        if installed.is_builtin {
            return;
        }
        let books = &mut *self.borrow_mut();
        let frames = point
            .frames
            .iter()
            .rev()
            .map(|frame| Site { function: frame.info.function, offset: frame.info.offset });
        let site = std::iter::once(point.site).chain(frames).find(|site| vm.is_user_function(site.function));
        let (site, number) = (site.unwrap_or(point.site), books.deopts);
        books.deopts = number.saturating_add(1);
        books.warm_up_deopts += u32::from(deoptimization.is_warm_up());
        books.last_guard = (point.kind != PointKind::Lazy && !forced).then_some((number, site));
        if point.kind == PointKind::Lazy
            && let Some(loss) = books.losses.iter_mut().rfind(|loss| loss.compilation == installed.id)
        {
            loss.deopt.get_or_insert(number);
            loss.deopts += 1;
        }
        let index = *books.deopt_entries.entry((installed.id, site)).or_insert_with(|| {
            let parts = CostParts::default();
            books.closed.push(Entry {
                site,
                compilation: Some(installed.id),
                item: Item::Deopt,
                times: 0,
                parts,
            });
            books.closed.len() - 1
        });
        books.closed[index].times += 1;
        books.closed[index].parts.deopts += price::DEOPT;
        books.closed_parts.deopts += price::DEOPT;
    }

    fn discarded(&self, vm: &Vm, installed: &Installed, cause: Cause) {
        let mut books = self.borrow_mut();
        let start = Site { function: installed.function, offset: installed.osr.unwrap_or(0) };
        let (site, kind, deopt) = match (cause, books.last_guard) {
            _ if installed.is_builtin => return,
            (Cause::GuardFailed { reason, .. }, Some((number, site))) => {
                (site, LossKind::Guard(reason), Some(number))
            }
            (Cause::AssumptionEnded(assumption, _), _) => {
                let site =
                    installed.site_relying_on(assumption).filter(|site| vm.is_user_function(site.function));
                let of_field_type = matches!(
                    assumption,
                    FieldRepresentation { .. } | FieldClass { .. } | NotDeprecated { .. }
                );
                (
                    site.unwrap_or(start),
                    LossKind::Invalidation { changed_at: vm.current_site(), of_field_type },
                    None,
                )
            }
            (Cause::Died(_), _) => {
                (start, LossKind::Invalidation { changed_at: None, of_field_type: false }, None)
            }
            (
                Cause::GuardFailed { .. }
                | Cause::SameGuard { .. }
                | Cause::CallerRevealed
                | Cause::Native(_),
                _,
            ) => return,
        };
        let (deopts, later) = (u64::from(deopt.is_some()), books.compilations.len() as u32);
        books.losses.push(Loss { compilation: installed.id, site, kind, deopt, deopts, later });
    }

    fn released(&self, vm: &mut Vm, installed: &Installed, emulator: &Emulator) {
        let mut books = self.borrow_mut();
        let Some(code) = books.live.remove(&installed.code.address) else { return };
        let counts = emulator.counts(installed.code.address);
        code.each_entry(&counts, &mut |entry| books.close(entry));
        for (address, purpose, bill) in vm.bills_of_machine().filter(|bill| code.addresses.contains(&bill.0))
        {
            books.close(code.entry_of_bill(address, purpose, bill));
        }
        vm.drop_bills_of_machine(code.addresses.clone());
        if let Some(id) = code.id.filter(|_| books.keeps_counts) {
            books.old_counts.insert(id, counts);
        }
    }

    fn first_call(&self, vm: &Vm) {
        self.borrow_mut().note_builtin_caller(vm, 1);
    }

    fn sampled(&self, vm: &Vm, summary: &Summary) {
        let mut books = self.borrow_mut();
        let since = std::mem::replace(&mut books.last_sample, vm.ticks());
        books.note_builtin_caller(vm, vm.ticks() - since);
        books.note_progress(vm, summary.emulator);
    }
}

fn each_interpreted(vm: &Vm, function: FunctionId, visit: &mut impl FnMut(Entry)) {
    let (bytecode, is_of_user) = (vm.bytecode(function), vm.is_user_function(function));
    let counted = (0..).zip(vm.interpreted_counts(function)).filter(|(_, times)| **times > 0);
    for (offset, &times) in counted {
        let opcode = bytecode.instructions[offset as usize].opcode();
        let each = if is_of_user { price::of_bytecode(opcode) } else { price::BUILTIN_BYTECODE };
        let parts = CostParts { interpreter: times * each, ..CostParts::default() };
        let objects = if makes_object(opcode) { times } else { 0 };
        let parts =
            CostParts { allocation: price::of_allocation(objects, objects * USUAL_OBJECT_BYTES), ..parts };
        visit(Entry {
            site: Site { function, offset },
            compilation: None,
            item: Item::Interpreted,
            times,
            parts,
        });
    }
}

/// The interpreter's fast loop makes these itself, so the runtime has no bill for them.
fn makes_object(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        CreateObject | CreateArray | CreateClosure | CreateContext | CreateThis | CreateIteratorResult
    )
}

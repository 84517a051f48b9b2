//! The state of one run, and the ways in which a run can be cut short.

use crate::assumptions::Assumptions;
use crate::interpreter::{Caches, Meter, Operation, Stack, Ticks};
use crate::ledger::{Ledger, Purpose, price};
use crate::modules::{Modules, Place};
use crate::objects::{AllocationSites, Buffers, Globals, InheritedNames};
use crate::scripts::{FunctionRecord, LoadedSources, ScriptRecord};
use crate::{Names, Realm, Site, Tier, Value};
use bailout_heap::address_space::cell;
use bailout_heap::{Heap, HeapStatistics, OutOfMemory};
use bailout_regexp::Matcher;
use std::any::{Any, TypeId};
use std::rc::Rc;

pub type Result<T> = std::result::Result<T, Abrupt>;

/// Why an operation has no result. The details wait in the [`Vm`], so that results stay small.
/// With the width of a value, a result is passed on as two words. Else it is written in parts and
/// read whole, which stalls the processor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Abrupt {
    /// See [`Vm::take_exception`].
    Throw,
    /// No handler can catch it. See [`Vm::stop_reason`].
    Stop,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The host, the tier or an observer asked for it.
    Host,
    Memory,
    /// The program ended itself, with this exit code.
    Exit(u8),
    /// The program reached a feature that Bailout leaves out.
    Unsupported(String),
    /// Code that the program loaded or made cannot be run. The message is whole.
    Refused(String, Option<Place>),
    /// Wrong machine code has damaged the guest.
    Corrupt(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

/// All that a program can learn from, or do to, the world outside.
pub trait Host {
    fn write(&mut self, stream: Stream, text: &str);
    /// Milliseconds since the run began.
    fn now(&mut self) -> f64;
    /// Milliseconds since 1970.
    fn date_now(&mut self) -> f64;
    /// Asked every few thousand ticks, and from the long loops of built-ins.
    fn should_stop(&mut self) -> bool;

    /// Sees what `%IsSmi` and its kin are about to answer. That depends on the tier, so a checker replays it.
    fn reveal(&mut self, answer: bool) -> bool {
        answer
    }

    /// The same for a figure, such as the size of the heap.
    fn reveal_number(&mut self, number: f64) -> f64 {
        number
    }

    /// The same for what `%DebugPrint` is about to print.
    fn reveal_text(&mut self, text: String) -> String {
        text
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Config {
    /// Collect at every safepoint that follows an allocation.
    pub gc_stress: bool,
}

pub struct Vm {
    pub heap: Heap,
    pub host: Box<dyn Host>,
    pub realm: Realm,
    pub names: Names,
    pub(crate) tier: Option<Rc<dyn Tier>>,
    pub(crate) sources: LoadedSources,
    pub(crate) modules: Modules,
    pub(crate) scripts: Vec<ScriptRecord>,
    pub(crate) functions: Vec<FunctionRecord>,
    /// The interpreter's form of every function that has run, one after the other.
    pub(crate) operations: Vec<Operation>,
    pub(crate) caches: Caches,
    pub(crate) stack: Stack,
    pub(crate) ticks: Ticks,
    pub(crate) meter: Meter,
    pub(crate) ledger: Ledger,
    pub(crate) globals: Globals,
    pub(crate) assumptions: Assumptions,
    pub(crate) allocation_sites: AllocationSites,
    pub(crate) buffers: Buffers,
    pub(crate) inherited: InheritedNames,
    /// The string of its last match is the realm's `last_match_subject`.
    pub(crate) matcher: Matcher,
    /// What the running natives and slow paths have been handed.
    pub(crate) roots: Vec<Value>,
    pub(crate) throw_site: Option<Site>,
    pub(crate) random_state: u64,
    stopped: Option<(Stop, Option<Site>)>,
    library_state: Vec<(TypeId, Box<dyn Any>)>,
}

impl Vm {
    pub fn new(host: Box<dyn Host>, config: Config) -> Vm {
        let mut heap = Heap::new(config.gc_stress);
        let mut vm = Vm {
            names: Names::new(&mut heap).expect("an empty heap has room for the names"),
            stack: Stack::new(&mut heap),
            heap,
            host,
            realm: Realm::empty(),
            tier: None,
            sources: LoadedSources::default(),
            modules: Modules::default(),
            scripts: Vec::new(),
            functions: Vec::with_capacity(1024),
            operations: Vec::new(),
            caches: Caches::default(),
            ticks: Ticks::default(),
            meter: Meter::default(),
            ledger: Ledger::default(),
            globals: Globals::default(),
            assumptions: Assumptions::default(),
            allocation_sites: AllocationSites::default(),
            buffers: Buffers::default(),
            inherited: InheritedNames::default(),
            matcher: Matcher::default(),
            roots: Vec::new(),
            throw_site: None,
            random_state: 0,
            stopped: None,
            library_state: Vec::new(),
        };
        vm.create_realm().expect("the built-ins can be installed");
        vm.roots.clear();
        vm
    }

    pub fn set_tier(&mut self, tier: Rc<dyn Tier>) {
        self.tier = Some(tier);
    }

    pub fn throw(&mut self, value: Value) -> Abrupt {
        self.bill_for(Purpose::Exception, price::THROW);
        self.throw_site = self.current_site();
        self.rethrow(value)
    }

    /// Throws without changing [`Vm::throw_site`].
    pub(crate) fn rethrow(&mut self, value: Value) -> Abrupt {
        self.heap.memory.write(cell::PENDING_EXCEPTION, value);
        Abrupt::Throw
    }

    pub fn take_exception(&mut self) -> Value {
        let exception = self.heap.memory.read(cell::PENDING_EXCEPTION);
        self.heap.memory.write(cell::PENDING_EXCEPTION, Value::UNDEFINED);
        self.root(exception)
    }

    /// Where the program last threw.
    pub fn throw_site(&self) -> Option<Site> {
        self.throw_site
    }

    /// Ends the run. Should the caller be unable to pass that on, the next tick does.
    #[cold]
    pub fn stop(&mut self, reason: Stop) -> Abrupt {
        if self.stopped.is_none() {
            self.stopped = Some((reason, self.current_site()));
        }
        self.heap.end_tick_budget();
        Abrupt::Stop
    }

    pub fn stop_reason(&self) -> Option<&Stop> {
        self.stopped.as_ref().map(|(reason, _)| reason)
    }

    pub fn stop_site(&self) -> Option<Site> {
        self.stopped.as_ref().and_then(|(_, site)| *site)
    }

    pub fn unsupported(&mut self, feature: &str) -> Abrupt {
        self.stop(Stop::Unsupported(feature.to_owned()))
    }

    pub(crate) fn corrupt(&mut self, what: &str) -> Abrupt {
        self.stop(Stop::Corrupt(what.to_owned()))
    }

    /// Runs an allocating operation of the heap, and stops the run if that is full.
    #[inline(always)]
    pub(crate) fn with_heap<T>(
        &mut self,
        operation: impl FnOnce(&mut Heap) -> std::result::Result<T, OutOfMemory>,
    ) -> Result<T> {
        operation(&mut self.heap).map_err(|OutOfMemory| self.stop(Stop::Memory))
    }

    /// The same, keeping the result alive for the caller.
    #[inline(always)]
    pub(crate) fn make(
        &mut self,
        operation: impl FnOnce(&mut Heap) -> bailout_heap::Allocation,
    ) -> Result<Value> {
        let value = self.with_heap(operation)?;
        Ok(self.root(value))
    }

    /// Room for an object that machine code will fill in.
    #[inline]
    pub fn allocate(&mut self, size: u32) -> Result<Value> {
        self.with_heap(|heap| heap.allocate(size))
    }

    /// Counts bytes that host data has grown by toward the next collection and the memory limit.
    #[inline]
    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.with_heap(|heap| heap.charge(bytes))
    }

    pub fn heap_statistics(&self) -> HeapStatistics {
        self.heap.statistics()
    }

    /// This run's one value of a type that a built-in defines. The collector does not look inside.
    pub fn state<T: Default + 'static>(&mut self) -> &mut T {
        let id = TypeId::of::<T>();
        let index = self.library_state.iter().position(|state| state.0 == id).unwrap_or_else(|| {
            self.library_state.push((id, Box::new(T::default())));
            self.library_state.len() - 1
        });
        self.library_state[index].1.downcast_mut().expect("it was found by its type")
    }
}

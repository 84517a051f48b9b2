//! Where optimized code lives in guest memory.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use bailout_bytecode::Offset;
use bailout_codegen::Code;
use bailout_heap::address_space::CODE;
use bailout_heap::{Address, Value};
use bailout_optimizer::Consulted;
use bailout_runtime::speculation::{Assumption, Broker};
use bailout_runtime::{Frame, FrameKind, FunctionId, InstanceType, Site, Vm};

const ALIGNMENT: u32 = 16;
const RECENT_SITES: usize = 31;

/// One compilation, for as long as its code may run.
pub struct Installed {
    /// Its index in the report, unless it is a built-in's.
    pub id: u32,
    /// V8's built-ins are machine code from the start. Bailout's are compiled, but no listener hears of that.
    pub is_builtin: bool,
    pub function: FunctionId,
    /// The loop header at which it is entered, if not at the function's start.
    pub osr: Option<Offset>,
    /// The one closure that it may run for, if it was made for one.
    pub closure: Option<Value>,
    pub code: Code,
    pub consulted: Consulted,
    /// Each with the first site that relied on it.
    pub assumptions: Vec<(Assumption, Site)>,
    /// Each inlined function, with its call.
    pub inlined: Vec<(FunctionId, Site)>,
    /// The heap objects that the code, its table and its feedback name.
    pub roots: Vec<Value>,
    /// Those that the code and its table name.
    pub embedded: Vec<Value>,
    /// By the base of a frame: its removed objects, if the program has seen one before the frame's deopt.
    pub kept_objects: RefCell<BTreeMap<Address, Vec<Value>>>,
    /// Nothing enters it any more. It stays until its last activation has gone.
    pub discarded: Cell<bool>,
    /// How many it has outlived.
    pub full_collections: Cell<u32>,
}

impl Installed {
    /// Such code keeps objects from moving to the new shape, until a guard meets one that has moved.
    /// A forced deopt may come in the place of that one, and so must discard the code as well.
    pub fn expects_retired_shape(&self, vm: &Vm) -> bool {
        let is_shape = |root: &&Value| vm.instance_type(**root) == InstanceType::Shape;
        self.roots.iter().filter(is_shape).any(|&shape| vm.heap.shape(shape).deprecated)
    }

    /// How many bytecode instructions it was made from, those of inlined calls included.
    pub fn bytecode_size(&self, vm: &Vm) -> usize {
        let functions = self.inlined.iter().map(|&(callee, _)| callee).chain([self.function]);
        functions.map(|function| vm.bytecode(function).instructions.len()).sum()
    }

    pub fn site_relying_on(&self, assumption: Assumption) -> Option<Site> {
        self.assumptions.iter().find(|&&(made, _)| made == assumption).map(|&(_, site)| site)
    }
}

#[derive(Default)]
pub struct CodeSpace {
    by_address: BTreeMap<Address, Rc<Installed>>,
    /// By return address. `new Array` asks for its site at every call.
    recent_sites: [Cell<Option<(Address, Site)>>; RECENT_SITES],
}

impl CodeSpace {
    /// The address after all code.
    pub fn top(&self) -> Address {
        self.by_address.values().next_back().map_or(CODE.start, |last| end_of(last))
    }

    /// The first gap that holds `size` bytes.
    pub fn gap(&self, size: u32) -> Option<Address> {
        let starts = std::iter::once(CODE.start).chain(self.by_address.values().map(|code| end_of(code)));
        let ends = self.by_address.keys().copied().chain([CODE.end]);
        starts.zip(ends).find(|&(start, end)| end - start >= size).map(|(start, _)| start)
    }

    pub fn insert(&mut self, installed: &Rc<Installed>) {
        self.by_address.insert(installed.code.data_address, Rc::clone(installed));
    }

    pub fn remove(&mut self, code: &Code) {
        self.by_address.remove(&code.data_address);
        self.recent_sites = Default::default();
    }

    /// The code that a return address belongs to. The last call's is the code's very end.
    pub fn containing(&self, return_address: Address) -> Option<Rc<Installed>> {
        let (_, installed) = self.by_address.range(..return_address).next_back()?;
        (return_address <= installed.code.end()).then(|| Rc::clone(installed))
    }

    /// The code that a machine frame runs, and where it will go on.
    pub fn activation(&self, vm: &Vm, frame: Frame) -> Option<(Rc<Installed>, Address)> {
        let FrameKind::Machine { pc_slot } = frame.kind else { return None };
        let pc = vm.heap.memory.read_u32(pc_slot);
        Some((self.containing(pc)?, pc))
    }

    /// Where a frame of either tier is, in each function inlined there, innermost first.
    pub fn sites(&self, vm: &Vm, frame: Frame) -> Vec<Site> {
        if frame.kind == FrameKind::Interpreter {
            return vec![vm.frame_site(frame.base)];
        }
        let Some((installed, pc)) = self.activation(vm, frame) else { return Vec::new() };
        let start = Site { function: installed.function, offset: 0 };
        installed.code.safepoint(pc).map_or_else(|| vec![start], |safepoint| safepoint.sites.clone())
    }

    pub fn innermost_site(&self, vm: &Vm, frame: Frame) -> Option<Site> {
        let FrameKind::Machine { pc_slot } = frame.kind else { return None };
        let pc = vm.heap.memory.read_u32(pc_slot);
        let recent = &self.recent_sites[pc as usize % RECENT_SITES];
        match recent.get() {
            Some((known, site)) if known == pc => Some(site),
            _ => self.sites(vm, frame).first().copied().inspect(|&site| recent.set(Some((pc, site)))),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Rc<Installed>> {
        self.by_address.values()
    }

    pub fn relying_on(&self, assumption: Assumption) -> Vec<Rc<Installed>> {
        self.all().filter(|installed| installed.site_relying_on(assumption).is_some()).cloned().collect()
    }
}

fn end_of(installed: &Installed) -> Address {
    installed.code.end().next_multiple_of(ALIGNMENT)
}

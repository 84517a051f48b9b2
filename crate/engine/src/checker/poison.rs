//! Poisons the slots that a deopt table calls optimized out, and notices when one is read.
//!
//! The poison is kept beside the interpreter's frames, which go on with their true values. It lasts until
//! the slot is written or the frame is gone. Watching takes one slow step for each instruction, so a slot
//! is let go early once no path from the frame's instruction leads to a read of it. That search shares
//! nothing with the liveness that the compiler uses.

use std::rc::Rc;

use bailout_bytecode::{Function, Handler, Instruction, Offset};
use bailout_heap::Address;
use bailout_runtime::speculation::Broker;
use bailout_runtime::{FunctionId, Moment, Site, Vm};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Poisoned {
    /// The deopt, and the index of the frame among those that it rebuilt.
    pub witness: usize,
    pub frame: usize,
    pub slot: usize,
}

#[derive(Default)]
pub struct Poison {
    frames: FxHashMap<Address, Vec<Poisoned>>,
    paths: FxHashMap<FunctionId, Paths>,
}

impl Poison {
    /// The frame at `address` is about to run the instruction at `site`, or is `waiting` in it.
    pub fn add(&mut self, vm: &Vm, address: Address, site: Site, waiting: bool, poisoned: Poisoned) {
        let paths = self.paths.entry(site.function).or_insert_with(|| Paths::new(vm.bytecode(site.function)));
        let is_in_danger = match waiting {
            _ if poisoned.slot >= paths.readers.len() => false,
            true => (paths.successors(site.offset)).any(|(next, writes)| {
                writes != Some(poisoned.slot) && paths.leads_to_read(next, poisoned.slot)
            }),
            false => paths.leads_to_read(site.offset, poisoned.slot),
        };
        if is_in_danger {
            self.frames.entry(address).or_default().push(poisoned);
        }
    }

    pub fn is_watching(&self) -> bool {
        !self.frames.is_empty()
    }

    /// Follows one step of a frame. Returns the poisoned slots that it reads.
    pub fn observe(&mut self, address: Address, site: Site, moment: Moment) -> Vec<Poisoned> {
        let (Some(slots), Some(paths)) = (self.frames.get_mut(&address), self.paths.get_mut(&site.function))
        else {
            return Vec::new();
        };
        let function = Rc::clone(&paths.function);
        let instruction = function.instructions[site.offset as usize];
        let mut read = Vec::new();
        match moment {
            Moment::Before => {
                read.extend(slots.extract_if(.., |poisoned| {
                    read_slots(&function, instruction).any(|slot| slot == poisoned.slot)
                }));
                slots.retain(|poisoned| paths.leads_to_read(site.offset, poisoned.slot));
            }
            Moment::Returned(_) => {
                slots.retain(|poisoned| written(&function, instruction) != Some(poisoned.slot))
            }
            Moment::Threw(_) if paths.handlers[site.offset as usize].is_none() => slots.clear(),
            Moment::Threw(_) => {}
        }
        if slots.is_empty() {
            self.frames.remove(&address);
        }
        read
    }
}

/// The ways through one function.
struct Paths {
    function: Rc<Function>,
    /// For each instruction, where an exception goes.
    handlers: Vec<Option<Offset>>,
    /// For each instruction, those that can come right before it, with the slot that each writes on the way.
    predecessors: Vec<Vec<(Offset, Option<usize>)>>,
    /// For each slot, the instructions that read it.
    readers: Vec<Vec<Offset>>,
    /// For each slot that was asked about, the instructions from which a read can be reached.
    before_a_read: FxHashMap<usize, Vec<bool>>,
}

impl Paths {
    fn new(function: Rc<Function>) -> Paths {
        let mut handlers = vec![None; function.instructions.len()];
        for Handler { covers, target } in function.handlers.iter().rev() {
            handlers[covers.start as usize..covers.end as usize].fill(Some(*target));
        }
        let mut paths = Paths {
            handlers,
            predecessors: vec![Vec::new(); function.instructions.len() + 1],
            readers: vec![Vec::new(); function.frame_size()],
            before_a_read: FxHashMap::default(),
            function: Rc::clone(&function),
        };
        for (offset, &instruction) in (0..).zip(&function.instructions) {
            paths
                .successors(offset)
                .for_each(|(next, writes)| paths.predecessors[next as usize].push((offset, writes)));
            read_slots(&function, instruction).for_each(|slot| paths.readers[slot].push(offset));
        }
        paths
    }

    /// Where control can go next, and the slot that is written on the way. An exception writes none.
    fn successors(&self, offset: Offset) -> impl Iterator<Item = (Offset, Option<usize>)> + use<> {
        let instruction = self.function.instructions[offset as usize];
        let next = instruction.falls_through().then_some((offset + 1, written(&self.function, instruction)));
        let elsewhere = instruction.jump_target().into_iter().chain(self.handlers[offset as usize]);
        next.into_iter().chain(elsewhere.map(|target| (target, None)))
    }

    fn leads_to_read(&mut self, offset: Offset, slot: usize) -> bool {
        let reached = self.before_a_read.entry(slot).or_insert_with(|| {
            let (mut reached, mut pending) =
                (vec![false; self.predecessors.len()], self.readers[slot].clone());
            while let Some(offset) = pending.pop() {
                if !std::mem::replace(&mut reached[offset as usize], true) {
                    let earlier =
                        self.predecessors[offset as usize].iter().filter(|(_, writes)| *writes != Some(slot));
                    pending.extend(earlier.map(|&(offset, _)| offset));
                }
            }
            reached
        });
        reached[offset as usize]
    }
}

fn read_slots(function: &Function, instruction: Instruction) -> impl Iterator<Item = usize> {
    let copies_parameters = matches!(instruction, Instruction::CreateArguments { .. });
    let parameters = 1..=if copies_parameters { function.parameter_count.into() } else { 0 };
    instruction.inputs().into_iter().map(|input| function.frame_index(input)).chain(parameters)
}

fn written(function: &Function, instruction: Instruction) -> Option<usize> {
    instruction.output().map(|output| function.frame_index(output))
}

//! The registered code, and how an address finds its instruction.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::decode::decode;
use crate::stepper::Step;

/// One registered range. It is decoded when it first runs.
pub(crate) struct Function {
    pub start: u32,
    bytes: Box<[u8]>,
    steps: OnceCell<Vec<Step>>,
    #[cfg(target_arch = "wasm32")]
    pub tier: crate::tiering::Tier,
}

impl Function {
    pub fn end(&self) -> u32 {
        self.start.saturating_add(self.bytes.len() as u32)
    }

    /// How often each instruction has run.
    pub fn counts(&self) -> Vec<u64> {
        #[cfg_attr(not(target_arch = "wasm32"), expect(unused_mut))]
        let mut counts: Vec<u64> =
            self.steps.get().into_iter().flatten().map(|step| step.count.get()).collect();
        #[cfg(target_arch = "wasm32")]
        self.tier.tallies.borrow().iter().for_each(|tally| tally.add_to(&mut counts));
        counts
    }

    #[inline]
    pub fn steps(&self) -> &[Step] {
        self.steps.get_or_init(|| Step::prepare(&decode(self.start, &self.bytes)))
    }
}

/// An instruction of a function, which stays alive even if it is released meanwhile.
#[derive(Clone)]
pub(crate) struct Position {
    pub function: Rc<Function>,
    pub index: usize,
}

const RECENT_POSITIONS: usize = 4096;

pub(crate) struct CodeMap {
    by_start: BTreeMap<u32, Rc<Function>>,
    /// A direct-mapped cache, since every call and every return looks up an address.
    recent: Box<[Option<(u32, Position)>; RECENT_POSITIONS]>,
}

impl CodeMap {
    pub fn new() -> Self {
        CodeMap { by_start: BTreeMap::new(), recent: Box::new([const { None }; RECENT_POSITIONS]) }
    }

    pub fn insert(&mut self, start: u32, bytes: &[u8]) {
        let function = Function {
            start,
            bytes: bytes.into(),
            steps: OnceCell::new(),
            #[cfg(target_arch = "wasm32")]
            tier: Default::default(),
        };
        self.by_start.insert(start, Rc::new(function));
    }

    pub fn remove(&mut self, start: u32) -> Option<Rc<Function>> {
        let function = self.by_start.remove(&start)?;
        for address in (start..function.end()).take(RECENT_POSITIONS) {
            self.recent[address as usize % RECENT_POSITIONS] = None;
        }
        Some(function)
    }

    pub fn get(&self, start: u32) -> Option<&Rc<Function>> {
        self.by_start.get(&start)
    }

    /// The start of some function that overlaps the range.
    pub fn overlapping(&self, start: u32, end: u32) -> Option<u32> {
        let (_, function) = self.by_start.range(..end).next_back()?;
        (function.end() > start).then_some(function.start)
    }

    #[inline]
    pub fn find(&mut self, address: u32) -> Option<Position> {
        match &self.recent[address as usize % RECENT_POSITIONS] {
            Some((cached, position)) if *cached == address => Some(position.clone()),
            _ => self.search(address),
        }
    }

    #[cold]
    fn search(&mut self, address: u32) -> Option<Position> {
        let (_, function) = self.by_start.range(..=address).next_back()?;
        if address >= function.end() {
            return None;
        }
        let index = function.steps().binary_search_by_key(&address, |step| step.instruction.address).ok()?;
        let position = Position { function: Rc::clone(function), index };
        self.recent[address as usize % RECENT_POSITIONS] = Some((address, position.clone()));
        Some(position)
    }
}

#[cfg(target_arch = "wasm32")]
impl CodeMap {
    pub fn starts(&self) -> Vec<u32> {
        self.by_start.keys().copied().collect()
    }

    /// Makes a function cold again.
    pub fn refresh(&mut self, start: u32) {
        if let Some(function) = self.remove(start) {
            self.insert(start, &function.bytes);
            let steps = self.by_start[&start].steps();
            steps.iter().zip(function.counts()).for_each(|(step, count)| step.count.set(count));
        }
    }
}

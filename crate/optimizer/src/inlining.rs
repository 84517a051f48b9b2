//! Which calls V8 would inline. A guard in an inlined callee fails in its caller's code, and a call that is
//! not inlined lets the callee get hot on its own, so this decides much of where a program deoptimizes.
//!
//! V8 has 920 bytes of bytecode to spend, and spends them on the most frequent calls first:
//!
//! ```text
//! function f() {
//!   setUp();                       600 bytes, once a call: left a call, though it comes first
//!   for (…) step();                400 bytes, ten times a call: inlined
//! }
//! ```
//!
//! The builder meets calls in the order of the text. So its first walk is a *survey*, which inlines all that
//! may be chosen. If that was too much, the graph is built again with V8's choice.

use std::cmp::Ordering;

use bailout_speculation::{FunctionId, Site};
use rustc_hash::FxHashMap;

// Node 20's limits, in bytes of its bytecode.
const MAX_SMALL: u32 = 27;
const MAX_SINGLE: u32 = 460;
const MAX_IN_ALL: u32 = 920;
/// Small functions are inlined past that, up to here.
const MAX_WITH_SMALL: u32 = 4600;
const MIN_FREQUENCY: f64 = 0.15;

/// Why a call of a known function stays a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Objection {
    #[strum(serialize = "inlining is switched off")]
    SwitchedOff,
    #[strum(serialize = "it is never to be optimized")]
    NeverOptimized,
    #[strum(serialize = "it has never run")]
    NeverRan,
    #[strum(serialize = "a built-in's own code is shared by all callers")]
    InBuiltin,
    #[strum(serialize = "calls are nested too deeply")]
    TooDeep,
    #[strum(serialize = "enough has been inlined already")]
    NoRoom,
    #[strum(serialize = "enough has been inlined already, at calls that run more often")]
    NoRoomByFrequency,
    #[strum(serialize = "a guard has failed in it here")]
    FailedGuard,
    #[strum(serialize = "this call has not met just arrays that are stored alike")]
    UnlikeArrays,
    #[strum(serialize = "V8 always calls this built-in")]
    AlwaysCalled,
    #[strum(serialize = "it is recursive")]
    Recursive,
    #[strum(serialize = "it is too long")]
    TooLong,
    #[strum(serialize = "with all that it inlines itself, it is too long")]
    TooLongWithCallees,
    #[strum(serialize = "this call is rare")]
    Rare,
}

/// The calls that lead from the compiled function to a callee, and that callee.
pub type Path = (Vec<Site>, FunctionId);

#[derive(Clone, Copy)]
pub struct Candidate {
    pub size: u32,
    /// Of what the callee's own optimized code has inlined.
    pub inlined_size: u32,
    /// Calls for each run of the compiled function. An accessor's are not counted.
    pub frequency: Option<f64>,
}

impl Candidate {
    fn is_small(self) -> bool {
        self.size + self.inlined_size <= MAX_SMALL
    }

    /// A fifth more is kept free, for the small functions that it calls.
    fn fits(self, spent: u32) -> bool {
        if self.is_small() {
            spent < MAX_WITH_SMALL
        } else {
            spent + (self.size + self.inlined_size) * 6 / 5 <= MAX_IN_ALL
        }
    }

    fn priority(self, other: Self) -> Ordering {
        let rank = |candidate: Self| (candidate.is_small(), candidate.frequency);
        rank(self).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal)
    }
}

struct Entry {
    candidate: Candidate,
    /// The inlined call that this one lies in.
    parent: Option<usize>,
    is_inlined: bool,
}

#[derive(Default)]
pub struct Inlining {
    entries: Vec<Entry>,
    by_path: FxHashMap<Path, usize>,
    is_decided: bool,
    spent: u32,
}

impl Inlining {
    /// Why the call is not to be inlined, if it is not.
    pub fn objection(&mut self, path: Path, candidate: Candidate) -> Option<Objection> {
        if candidate.size > MAX_SINGLE {
            return Some(Objection::TooLong);
        }
        if candidate.frequency.is_some_and(|frequency| frequency < MIN_FREQUENCY) {
            return Some(Objection::Rare);
        }
        if !candidate.fits(0) {
            return Some(Objection::TooLongWithCallees);
        }
        let is_inlined = match self.by_path.get(&path) {
            Some(&index) => self.entries[index].is_inlined,
            None if self.is_decided => candidate.is_small() && candidate.fits(self.spent),
            None => self.survey(path, candidate),
        };
        self.spent += if is_inlined { candidate.size } else { 0 };
        (!is_inlined).then_some(Objection::NoRoomByFrequency)
    }

    fn survey(&mut self, path: Path, candidate: Candidate) -> bool {
        let sites = &path.0;
        // A built-in between the two has no entry.
        let parent = (1..sites.len())
            .rev()
            .find_map(|depth| self.by_path.get(&(sites[..depth].to_vec(), sites[depth].function)).copied());
        let above = std::iter::successors(parent, |&index| self.entries[index].parent);
        let spent_above = above.map(|index| self.entries[index].candidate.size).sum();
        let is_inlined = candidate.fits(spent_above) && self.spent < MAX_WITH_SMALL;
        self.by_path.insert(path, self.entries.len());
        self.entries.push(Entry { candidate, parent, is_inlined });
        is_inlined
    }

    /// After the survey: V8's choice, unless the graph has that already.
    pub fn revised(mut self) -> Option<Inlining> {
        let mut chosen = vec![false; self.entries.len()];
        let inside = |parent| {
            (0..self.entries.len()).filter(|&index| self.entries[index].parent == parent).collect::<Vec<_>>()
        };
        let (mut open, mut spent) = (inside(None), 0);
        // Of two that are as frequent, the later one goes first.
        let order = |&a: &usize, &b: &usize| {
            self.entries[a].candidate.priority(self.entries[b].candidate).then(a.cmp(&b))
        };
        while let Some(best) = open.iter().copied().max_by(order) {
            open.retain(|&index| index != best);
            let candidate = self.entries[best].candidate;
            if candidate.fits(spent) {
                chosen[best] = true;
                spent += candidate.size;
                open.extend(inside(Some(best)));
            }
        }
        if self.entries.iter().map(|entry| entry.is_inlined).eq(chosen.iter().copied()) {
            return None;
        }
        self.entries.iter_mut().zip(chosen).for_each(|(entry, is_chosen)| entry.is_inlined = is_chosen);
        Some(Inlining { is_decided: true, spent: 0, ..self })
    }
}

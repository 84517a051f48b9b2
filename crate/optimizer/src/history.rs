//! What earlier compilations and their deopts have taught, beyond the feedback that they widened.
//!
//! Most deopts cure themselves: the interpreter runs the instruction, sees the new case and widens
//! its feedback. This is the safety net for the rest, so that no guard is emitted again unchanged.

use crate::ir::Reason;
use bailout_speculation::feedback::Feedback;
use bailout_speculation::{FunctionId, Site};
use rustc_hash::{FxHashMap, FxHashSet};

/// After this many failed guards in its own bytecode, a function is compiled without any.
pub const MAX_FAILED_GUARDS: u32 = 16;
/// After this many visits to code that had never run, the rest of such code is compiled anyway.
pub const MAX_MISSING_FEEDBACK: u32 = 32;
/// After this many of a function's guards have failed in front of a loop, the rest stay inside.
const MAX_FAILED_HOISTS: u32 = 3;

/// The feedback that one compilation was built on.
#[derive(Clone, Debug, Default)]
pub struct Consulted(pub(crate) FxHashMap<Site, Feedback>);

impl Consulted {
    pub fn feedback(&self, site: Site) -> Option<&Feedback> {
        self.0.get(&site)
    }
}

#[derive(Debug, Default)]
pub struct History {
    failures: FxHashMap<Site, Vec<(Reason, Feedback)>>,
    failed_hoists: FxHashSet<(Site, Reason)>,
    tallies: FxHashMap<FunctionId, Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    failed_guards: u32,
    missing_feedback: u32,
    failed_hoists: u32,
    /// The bytecode instructions in its last compilation, inlined ones included.
    compiled_size: usize,
    /// The bytes of V8's bytecode that its present code has inlined.
    inlined_size: u32,
}

impl History {
    /// Notes that a guard with this `site` and `hoisted` flag has really failed.
    pub fn record(&mut self, consulted: &Consulted, site: Site, reason: Reason, hoisted: bool) {
        let tally = self.tallies.entry(site.function).or_default();
        if reason.is_missing_feedback() {
            tally.missing_feedback += 1;
        } else if hoisted {
            tally.failed_hoists += 1;
            self.failed_hoists.insert((site, reason));
            return;
        } else {
            tally.failed_guards += 1;
        }
        let feedback = consulted.feedback(site).cloned().unwrap_or(Feedback::None);
        self.failures.entry(site).or_default().push((reason, feedback));
    }

    pub fn record_size(&mut self, function: FunctionId, instructions: usize) {
        self.tallies.entry(function).or_default().compiled_size = instructions;
    }

    pub fn record_inlined_size(&mut self, function: FunctionId, bytes: u32) {
        self.tallies.entry(function).or_default().inlined_size = bytes;
    }

    pub(crate) fn inlined_size(&self, function: FunctionId) -> u32 {
        self.tally(function).inlined_size
    }

    pub(crate) fn compiled_size(&self, function: FunctionId) -> usize {
        self.tally(function).compiled_size
    }

    /// Whether the function's bytecode is still compiled with guards.
    pub fn speculates(&self, function: FunctionId) -> bool {
        self.tally(function).failed_guards < MAX_FAILED_GUARDS
    }

    pub(crate) fn leaves_out_unreached(&self, function: FunctionId) -> bool {
        self.speculates(function) && self.tally(function).missing_feedback < MAX_MISSING_FEEDBACK
    }

    pub(crate) fn has_failed(&self, site: Site, reason: Reason) -> bool {
        self.failures.get(&site).is_some_and(|failures| failures.iter().any(|failure| failure.0 == reason))
    }

    /// Whether a guard has failed at this site, other than one that tests what a call calls.
    pub(crate) fn has_lost_a_bet(&self, site: Site) -> bool {
        let is_bet = |reason: Reason| {
            !reason.is_missing_feedback()
                && !matches!(reason, Reason::WrongCallTarget | Reason::WrongFeedbackCell)
        };
        self.failures.get(&site).is_some_and(|failures| failures.iter().any(|failure| is_bet(failure.0)))
    }

    /// How often a guard at this site has failed that was built on the feedback that it still has.
    pub(crate) fn unexplained_failures(&self, site: Site, current: &Feedback) -> usize {
        let unchanged = |then: &Feedback| match (then, current) {
            (Feedback::Call(then), Feedback::Call(now)) => {
                (then.target, then.met_unusual_length) == (now.target, now.met_unusual_length)
            }
            _ => then == current,
        };
        self.failures
            .get(&site)
            .map_or(0, |failures| failures.iter().filter(|failure| unchanged(&failure.1)).count())
    }

    /// Whether a guard of this site may go in front of a loop. `tolerated` names failures there
    /// that say nothing against this guard.
    pub(crate) fn may_hoist(&self, site: Site, tolerated: &[Reason]) -> bool {
        use strum::VariantArray;
        let failed =
            |reason: &Reason| !tolerated.contains(reason) && self.failed_hoists.contains(&(site, *reason));
        self.speculates(site.function)
            && self.tally(site.function).failed_hoists < MAX_FAILED_HOISTS
            && !Reason::VARIANTS.iter().any(failed)
    }

    fn tally(&self, function: FunctionId) -> Tally {
        self.tallies.get(&function).copied().unwrap_or_default()
    }
}

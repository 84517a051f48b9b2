//! Describes a call for V8's choice of what to inline.

use super::Builder;
use crate::inlining::{Candidate, Objection};
use bailout_speculation::feedback::Feedback;
use bailout_speculation::{FunctionId, Site};

impl Builder<'_, '_> {
    pub(super) fn objection_of_v8(&mut self, callee: FunctionId) -> Option<Objection> {
        let sites: Vec<Site> =
            self.frames.iter().map(|frame| Site { function: frame.function, offset: frame.offset }).collect();
        let candidate = Candidate {
            size: self.compilation.broker.function_facts(callee).size_in_v8?,
            inlined_size: self.compilation.history.inlined_size(callee),
            frequency: sites.iter().map(|&site| self.frequency(site)).product(),
        };
        self.compilation.inlining.objection((sites, callee), candidate)
    }

    /// How often the call runs for each run of its function. A built-in's callback counts as called once.
    fn frequency(&mut self, site: Site) -> Option<f64> {
        let broker = &mut *self.compilation.broker;
        let facts = broker.function_facts(site.function);
        match broker.feedback(site) {
            _ if facts.size_in_v8.is_none() => Some(1.0),
            Feedback::Call(call) => Some(f64::from(call.count) / f64::from(facts.invocations.max(1))),
            _ => None,
        }
    }
}

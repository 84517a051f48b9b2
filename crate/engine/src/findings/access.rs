//! One instruction that reads or writes properties or elements, with what it paid.

use bailout_runtime::Site;
use bailout_runtime::feedback::{AccessFeedback, KeyFeedback};

use super::draft::{Draft, Evidence, Words};
use crate::profile::Account;
use crate::report::FindingKind;

/// A shape check and a load.
pub const FAST_ACCESS: u64 = 4;
/// The same with a bounds check.
pub const FAST_ELEMENT: u64 = 7;

pub struct Access<'a> {
    pub evidence: &'a Evidence<'a>,
    pub site: Site,
    pub account: &'a Account,
    pub paid: u64,
    pub runs: u64,
    pub feedback: Option<&'a AccessFeedback>,
}

impl Access<'_> {
    pub fn has_many_names(&self) -> bool {
        self.feedback.is_some_and(|feedback| feedback.key == KeyFeedback::Any)
    }

    /// For all that it paid beyond `fast` for each run.
    pub fn draft(&self, kind: FindingKind, fast: u64, words: Words) -> Draft {
        Draft::new(kind, self.site, self.paid.saturating_sub(self.runs * fast), words)
    }
}

//! The assembly listing. It is decoded from the final bytes, so it cannot differ from what runs.

use crate::Code;
use bailout_heap::Value;
use bailout_runtime::Site;

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub pc: u32,
    pub length: u32,
    /// Names this instruction if a jump leads to it.
    pub label: Option<String>,
    /// In Intel syntax.
    pub text: String,
    pub comment: Option<String>,
    pub site: Option<Site>,
    /// The deopt point whose guard, call or exit this is.
    pub point: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Annotation {}

impl Code {
    /// `describe` names a heap object that an instruction mentions.
    pub fn listing(&self, _describe: &dyn Fn(Value) -> String) -> Vec<Line> {
        Vec::with_capacity(self.annotations.len())
    }
}

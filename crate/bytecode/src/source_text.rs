//! A named text, which the runtime and the engine share.

use crate::Lines;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    lines: OnceLock<Lines>,
}

impl SourceText {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into(), lines: OnceLock::new() }
    }

    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(&self.text))
    }
}

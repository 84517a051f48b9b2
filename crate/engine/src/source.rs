//! Named scripts, and the ranges in them that a report gives.

use std::ops::Range;
use std::sync::Arc;

pub use bailout_bytecode::MAX_PROGRAM_BYTES;
use bailout_bytecode::SourceText;

use crate::report::{Report, SourceRange};

pub const MAX_FILES: usize = 2_000;
/// Of the source and the files in a permalink together.
pub const MAX_LINK_BYTES: usize = 1 << 20;

#[derive(Clone, Debug)]
pub struct Source(pub(crate) Arc<SourceText>);

impl Source {
    /// Drops a byte-order mark, which editors neither show nor count as a column.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self(Arc::new(SourceText::new(name, text)))
    }

    /// Those that the report's ranges point into.
    pub fn all_of(report: &Report) -> Vec<Source> {
        report.sources.iter().cloned().map(Source).collect()
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// Whether it is nested so deeply that compiling it, in wasm, may take more than this.
    pub fn needs_more_stack_than(&self, bytes: u32) -> bool {
        bailout_bytecode::first_token_deeper_than(self.text(), bytes).is_some()
    }

    /// Where the given bytes of [`Self::text`] stand, if this is script number `file` of the run.
    pub fn range(&self, file: u32, bytes: Range<u32>) -> SourceRange {
        let (line, column) = self.position(bytes.start);
        let (end_line, end_column) = self.position(bytes.end);
        SourceRange { file: Some(file), line, column, end_line, end_column }
    }

    /// The inverse of [`Self::range`].
    pub fn bytes(&self, range: &SourceRange) -> Range<usize> {
        self.offset(range.line, range.column)..self.offset(range.end_line, range.end_column)
    }

    /// In UTF-16 units, up to a byte of [`Self::text`].
    pub(crate) fn units_before(&self, offset: usize) -> u32 {
        self.0.lines().units_before(offset as u32)
    }

    fn position(&self, offset: u32) -> (u32, u32) {
        self.0.lines().position(self.text().floor_char_boundary(offset as usize) as u32)
    }

    fn offset(&self, line: u32, column: u32) -> usize {
        let Some(start) = self.0.lines().start_of(line).map(|start| start as usize) else {
            return self.text().len();
        };
        let mut reached = 1;
        for (offset, character) in self.text()[start..].char_indices() {
            if reached >= column {
                return start + offset;
            }
            reached += character.len_utf16() as u32;
        }
        self.text().len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position_of_x(text: &str) -> (u32, u32) {
        let source = Source::new("test.js", text);
        let start = source.text().find('x').unwrap();
        let range = source.range(0, start as u32..start as u32 + 1);
        assert_eq!(source.bytes(&range), start..start + 1);
        (range.line, range.column)
    }

    #[test]
    fn a_byte_order_mark_is_no_column() {
        assert_eq!(position_of_x("\u{feff}x"), (1, 1));
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        assert_eq!(position_of_x("a\r\nb\rc\n\tx"), (4, 2));
    }

    #[test]
    fn columns_count_utf16_units() {
        assert_eq!(position_of_x("\n'é😀'+x"), (2, 7));
        assert_eq!(position_of_x("'😀'\n'é'+x"), (2, 5));
    }
}

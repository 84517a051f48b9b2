//! Converts between byte offsets and the positions that people read.

/// Lines and columns count from 1, and columns in UTF-16 units, as in JavaScript.
#[derive(Clone, Debug)]
pub struct Lines {
    starts: Vec<u32>,
    /// Where each character outside ASCII ends, in bytes and in UTF-16 units. A minified script is one long line.
    wide_ends: Vec<(u32, u32)>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let line_ends = text
            .match_indices(['\n', '\r'])
            .filter(|&(offset, _)| !text[offset..].starts_with("\r\n"))
            .map(|(offset, _)| offset as u32 + 1);
        let (mut wide_ends, mut units) = (Vec::new(), 0);
        for (offset, character) in text.char_indices() {
            units += character.len_utf16() as u32;
            if !character.is_ascii() {
                wide_ends.push(((offset + character.len_utf8()) as u32, units));
            }
        }
        Self { starts: std::iter::once(0).chain(line_ends).collect(), wide_ends }
    }

    /// The line and column at an offset.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line(offset);
        (line, self.units_before(offset) - self.units_before(self.starts[line as usize - 1]) + 1)
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get(line.saturating_sub(1) as usize).copied()
    }

    pub fn units_before(&self, offset: u32) -> u32 {
        let passed = &self.wide_ends[..self.wide_ends.partition_point(|&(end, _)| end <= offset)];
        passed.last().map_or(offset, |&(end, units)| units + (offset - end))
    }
}

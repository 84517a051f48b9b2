//! Where lines break and how arrays are set in columns, by the rules of Node 20.

use unicode_width::UnicodeWidthChar;

/// The entries of an object, already formatted, and what stands around them.
pub struct Block {
    /// What a function, an error or a date shows before its properties.
    pub base: String,
    pub opening: String,
    pub closing: char,
    pub entries: Vec<String>,
}

impl Block {
    pub fn render(&self, indentation: usize, line_width: usize, may_be_one_line: bool) -> String {
        let Block { base, opening, closing, entries } = self;
        let start = if base.is_empty() { opening.clone() } else { format!("{base} {opening}") };
        let parts = || entries.iter().chain([base, opening]);
        let needed = parts().map(|part| length(part)).sum::<usize>() + 2 * entries.len() + indentation + 10;
        if may_be_one_line && needed <= line_width && !parts().any(|part| part.contains('\n')) {
            return format!("{start} {} {closing}", entries.join(", "));
        }
        let margin = format!("\n{}", " ".repeat(indentation));
        format!("{start}{margin}  {}{margin}{closing}", entries.join(&format!(",{margin}  ")))
    }

    /// Joins the first `count` entries into rows, if they are short and many enough. The block comes
    /// out roughly square, taking a character to be 2.5 times as high as wide.
    pub fn set_in_columns(&mut self, count: usize, room: usize, align_right: bool) -> bool {
        const SEPARATOR: usize = ", ".len();
        const MOST_COLUMNS: usize = 12;
        let widths: Vec<usize> = self.entries[..count].iter().map(|entry| width(entry) + SEPARATOR).collect();
        let (widest, total) = (widths.iter().copied().max().unwrap_or(0), widths.iter().sum::<usize>());
        if widest * 3 >= room || (total <= 5 * widest && widest > 6 + SEPARATOR) {
            return false;
        }
        let bias = f64::sqrt(widest as f64 - total as f64 / self.entries.len() as f64);
        let biased = (widest as f64 - 3.0 - bias).max(1.0);
        let square = libm::round(f64::sqrt(2.5 * biased * count as f64) / biased) as usize;
        let columns = square.min(room / widest).min(MOST_COLUMNS);
        if columns <= 1 {
            return false;
        }
        let column_width =
            |column: usize| widths.iter().skip(column).step_by(columns).copied().max().unwrap_or(0);
        let column_widths: Vec<usize> = (0..columns).map(column_width).collect();
        let rows: Vec<String> = self.entries[..count]
            .chunks(columns)
            .map(|row| {
                let mut line = String::new();
                for (column, entry) in row.iter().enumerate() {
                    let padding = " ".repeat(column_widths[column] - SEPARATOR - width(entry));
                    line += &match (align_right, column + 1 == row.len()) {
                        (true, true) => format!("{padding}{entry}"),
                        (true, false) => format!("{padding}{entry}, "),
                        (false, true) => entry.clone(),
                        (false, false) => format!("{entry}, {padding}"),
                    };
                }
                line
            })
            .collect();
        self.entries.splice(..count, rows);
        true
    }
}

/// In UTF-16 code units.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// In a terminal's cells.
pub fn width(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

pub fn indent(text: &str, indentation: usize) -> String {
    text.replace('\n', &format!("\n{}", " ".repeat(indentation)))
}

/// A string literal, in whichever quotes need no escape.
pub fn quote(units: &[u16]) -> String {
    let contains = |text: &[u8]| {
        units
            .windows(text.len())
            .any(|part| part.iter().copied().eq(text.iter().map(|&byte| u16::from(byte))))
    };
    let mark = match () {
        () if !contains(b"'") => '\'',
        () if !contains(b"\"") => '"',
        () if !contains(b"`") && !contains(b"${") => '`',
        () => '\'',
    };
    format!("{mark}{}{mark}", escape(units, mark))
}

pub fn escape(units: &[u16], mark: char) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(units.iter().copied()) {
        match decoded {
            Ok('\x08') => text += "\\b",
            Ok('\t') => text += "\\t",
            Ok('\n') => text += "\\n",
            Ok('\x0c') => text += "\\f",
            Ok('\r') => text += "\\r",
            Ok(character) if character == '\\' || character == mark => text.extend(['\\', character]),
            Ok(control) if control.is_control() => text += &format!("\\x{:02X}", u32::from(control)),
            Ok(character) => text.push(character),
            Err(half) => text += &format!("\\u{:04x}", half.unpaired_surrogate()),
        }
    }
    text
}

/// `2 empty items`, `1 more item`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

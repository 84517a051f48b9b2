//! Small pieces of English.

use std::borrow::Borrow;

/// Marks text as code the way Markdown does, which takes two backticks around a template literal.
pub fn code(text: &str) -> String {
    if text.contains('`') { format!("`` {text} ``") } else { format!("`{text}`") }
}

/// "1 call", "2 calls".
pub fn count(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "180,000".
pub fn figure(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", figure(number / 1000), number % 1000),
    }
}

/// An estimate, to two digits: "33", "330,000", "100 million".
pub fn rough(number: u64) -> String {
    let unit = 10u64.pow(number.max(10).ilog10() - 1);
    match (number + unit / 2) / unit * unit {
        small @ ..1_000_000 => figure(small),
        large @ ..1_000_000_000 => format!("{} million", large as f64 / 1e6),
        huge => format!("{} billion", huge as f64 / 1e9),
    }
}

/// "62%".
pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.0}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// "a, b and c".
pub fn list(items: &[impl Borrow<str>]) -> String {
    joined(items, "and")
}

/// "a, b or c".
pub fn either(items: &[impl Borrow<str>]) -> String {
    joined(items, "or")
}

pub fn capitalized(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn joined(items: &[impl Borrow<str>], conjunction: &str) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [first @ .., last] => format!("{} {conjunction} {}", first.join(", "), last.borrow()),
    }
}

//! What the matcher promises beyond JavaScript's rules, which `tests/library/regexp*.js` check.

use bailout_regexp::{Flags, Interrupted, Matcher, Regexp, SyntaxError};

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn compile(source: &str, flags: &str) -> Result<Regexp, SyntaxError> {
    Regexp::new(&units(source), Flags::parse(flags).unwrap())
}

/// Gives the spans, and the most memory that the matcher owned up to.
fn find(source: &str, text: &str, mut questions: usize) -> (Result<Option<Vec<u32>>, Interrupted>, usize) {
    let (mut matcher, mut most) = (Matcher::default(), 0);
    let found = matcher.find(&compile(source, "").unwrap(), &units(text), 0, false, &mut |bytes| {
        most = most.max(bytes);
        questions -= 1;
        questions > 0
    });
    (found.map(|spans| spans.map(<[u32]>::to_vec)), most)
}

#[test]
fn every_long_search_can_be_interrupted() {
    let text = "a".repeat(100_000) + "!";
    for source in
        ["^(a+)+$", "^(?:a|a)*$", "(?=(a*)*b)", r"(a*)\1b", "a*?b", "(?<=b(a+)+)!", "(?:){2000000000}"]
    {
        assert_eq!(find(source, &text, 50).0, Err(Interrupted), "{source}");
    }
}

#[test]
fn choices_lie_on_a_stack_that_is_counted() {
    let (found, bytes) = find("^(?:a|ab)*$", &"a".repeat(1_000_000), usize::MAX);
    assert_eq!(found, Ok(Some(vec![0, 1_000_000])));
    assert!(bytes > 1_000_000, "{bytes}");
}

#[test]
fn a_choice_that_the_next_character_decides_takes_no_memory() {
    let text = format!("\"{}\"", r"abc\n".repeat(200_000));
    assert_eq!(find(r#""(?:[^"\\]|\\.)*""#, &text, usize::MAX), (Ok(Some(vec![0, 1_000_002])), 0));
}

#[test]
fn a_pattern_that_is_too_deep_or_too_large_is_an_error() {
    let nested = |open: &str, close: &str, depth| format!("{}a{}", open.repeat(depth), close.repeat(depth));
    assert!(compile(&nested("(", ")*", 250), "").is_ok());
    assert!(compile(&nested("[", "]", 250), "v").is_ok());
    for (source, flags) in [
        (nested("(", ")", 251), ""),
        (nested("[", "]", 100_000), "v"),
        ("a".repeat(2_000_000), ""),
        (r"\p{L}".repeat(100_000), "u"),
        (r"[\0-\uffff]".repeat(50_000), "i"),
        (r"\p{RGI_Emoji}".repeat(1000), "v"),
    ] {
        assert_eq!(
            compile(&source, flags).err(),
            Some(SyntaxError("Regular expression too large")),
            "{source:.20}"
        );
    }
}

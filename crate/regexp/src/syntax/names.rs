//! The name in `(?<name>…)` and `\k<name>`, which may be written with escapes.

use crate::SyntaxError;
use oxc_syntax::identifier::is_identifier_name;

/// Reads what follows `<`. Gives the name, and the text after its `>`.
pub fn read_name(text: &[u16]) -> Result<(String, &[u16]), SyntaxError> {
    const INVALID: SyntaxError = SyntaxError("Invalid capture group name");
    let end = text.iter().position(|&unit| unit == u16::from(b'>')).ok_or(INVALID)?;
    let written = String::from_utf16(&text[..end]).map_err(|_| INVALID)?;
    let mut pieces = written.split("\\u");
    let mut units: Vec<u16> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let (character, rest) = read_escape(piece).ok_or(SyntaxError("Invalid Unicode escape"))?;
        match char::from_u32(character) {
            Some(character) => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(character).map_err(|_| INVALID)?),
        }
        units.extend(rest.encode_utf16());
    }
    let name = String::from_utf16(&units).ok().filter(|name| is_identifier_name(name)).ok_or(INVALID)?;
    Ok((name, &text[end + 1..]))
}

/// Reads what follows `\u`.
fn read_escape(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = match text.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => text.split_at_checked(4)?,
    };
    Some((u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?, rest))
}

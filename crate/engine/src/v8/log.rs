//! Reads V8's two accounts of its deopts. `--log-deopt` writes a row of `v8.log` for each:
//!
//! ```text
//! code-deopt,47241,320,0x7fa818006c80,0,27,deopt-eager,</a.js:1:28> inlined at </a.js:2:24>,wrong map
//! ```
//!
//! `--trace-deopt-verbose` prints, among much else:
//!
//! ```text
//! [bailout (kind: deopt-eager, reason: wrong map): begin. deoptimizing 0x1af2 <JSFunction f (sfi = 0x24fd)>, …]
//!             ;;; deoptimize at </a.js:1:28> inlined at </a.js:2:24>
//! [marking dependent code 0x3037 <Code TURBOFAN> (0x3037 <SharedFunctionInfo g>) … reason: code dependencies]
//! ```

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::record::{V8Deopt, V8Place, V8Run};
use crate::report::DeoptClass;

const MAX_DIFFERENT_DEOPTS: usize = 10_000;

/// Takes the text of either account. The error says what is wrong with it.
pub fn read_log(text: &str) -> Result<V8Run, String> {
    let (mut version, mut logged, mut traced) = (None, Vec::new(), Vec::<V8Deopt>::new());
    for line in text.lines().map(str::trim) {
        if let Some(numbers) = line.strip_prefix("v8-version,") {
            version = Some(numbers.split(',').take(4).collect::<Vec<_>>().join("."));
        } else if let Some(row) = line.strip_prefix("code-deopt,") {
            logged.extend(logged_deopt(row));
        } else if let Some(places) = line.strip_prefix(";;; deoptimize at ") {
            traced.last_mut().into_iter().for_each(|deopt| deopt.places = read_places(places));
        } else {
            traced.extend(traced_deopt(line).or_else(|| traced_invalidation(line)));
        }
    }
    let is_log = version.is_some() || !logged.is_empty();
    if !is_log && traced.is_empty() {
        return Err("it is neither a v8.log nor what --trace-deopt-verbose prints for a deopt".to_owned());
    }
    let mut eager = traced.iter().filter(|deopt| deopt.class.is_eager()).peekable();
    if !is_log && eager.peek().is_some() && eager.all(|deopt| deopt.places.is_empty()) {
        return Err("this trace has no positions; --trace-deopt-verbose prints them".to_owned());
    }
    Ok(V8Run { version, deopts: count_repeats(if is_log { logged } else { traced })? })
}

fn count_repeats(deopts: Vec<V8Deopt>) -> Result<Vec<V8Deopt>, String> {
    let mut counts: IndexMap<V8Deopt, u32, FxBuildHasher> = IndexMap::default();
    deopts.into_iter().for_each(|deopt| *counts.entry(deopt).or_default() += 1);
    if counts.len() > MAX_DIFFERENT_DEOPTS {
        return Err("it has more than the limit of 10,000 different deopts".to_owned());
    }
    Ok(counts.into_iter().map(|(deopt, times)| V8Deopt { times, ..deopt }).collect())
}

fn logged_deopt(row: &str) -> Option<V8Deopt> {
    let fields: Vec<&str> = row.splitn(8, ',').collect();
    let &[_time, _size, _address, _inlining, offset, kind, places, reason] = &fields[..] else { return None };
    let mut places = read_places(&unescape(places));
    places.first_mut().into_iter().for_each(|place| place.offset = offset.parse().ok());
    Some(deopt(kind, &unescape(reason), None, places))
}

fn traced_deopt(line: &str) -> Option<V8Deopt> {
    let (kind, rest) = line.split_once("[bailout (kind: ")?.1.split_once(", reason: ")?;
    let (reason, rest) = rest.split_once("): begin.")?;
    Some(deopt(kind, reason, between(rest, "<JSFunction", "(sfi"), Vec::new()))
}

fn traced_invalidation(line: &str) -> Option<V8Deopt> {
    let (code, reason) = line.split_once("[marking dependent code ")?.1.split_once(", reason: ")?;
    let function = between(code, "<SharedFunctionInfo", ">)");
    Some(deopt("dependency-change", reason.trim_end_matches(']'), function, Vec::new()))
}

fn deopt(kind: &str, reason: &str, function: Option<&str>, places: Vec<V8Place>) -> V8Deopt {
    let class = match kind {
        "dependency-change" => DeoptClass::Invalidation,
        "deopt-lazy" => DeoptClass::Lazy,
        _ => DeoptClass::of_eager(reason),
    };
    let function = function.filter(|name| !name.is_empty()).map(str::to_owned);
    V8Deopt { class, reason: reason.to_owned(), function, places, times: 1 }
}

fn read_places(text: &str) -> Vec<V8Place> {
    let place = |text: &str| {
        let (rest, column) = text.trim().strip_prefix('<')?.strip_suffix('>')?.rsplit_once(':')?;
        let (script, line) = rest.rsplit_once(':')?;
        let (line, column) = (line.parse().ok()?, column.parse().ok()?);
        Some(V8Place { script: script.to_owned(), line, column, offset: None })
    };
    text.split(" inlined at ").filter_map(place).collect()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0.trim())
}

/// A log spells a comma, a backslash and each byte outside ASCII with a backslash.
fn unescape(field: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), field);
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let code = escape.strip_prefix('x').and_then(|digits| u8::from_str_radix(digits.get(..2)?, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = if code.is_some() { &escape[3..] } else { escape.strip_prefix('\\').unwrap_or(escape) };
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

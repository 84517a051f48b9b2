//! Which of the run's sources each of V8's scripts is. A log may come from another machine or from
//! another version of the program, so a name is only a hint: the positions must fit the text too.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::record::{V8Deopt, V8Place, V8Run, is_host_script, parts_of};
use crate::program::shorten;
use crate::report::SourceRange;
use crate::source::Source;

/// V8's name for whatever `eval` or `Function` made.
pub const GENERATED: &str = "unknown";
const MAX_NAME_CHARACTERS: usize = 200;

type Sightings<'a> = Vec<(&'a V8Deopt, &'a V8Place)>;

/// Gives indices into `sources`, of which `main` is the main file. The error says what does not fit.
pub fn identify<'a>(
    run: &'a V8Run,
    sources: &[Source],
    main: usize,
) -> Result<FxHashMap<&'a str, u32>, String> {
    let mut scripts: IndexMap<&str, Sightings, FxBuildHasher> = IndexMap::default();
    for deopt in &run.deopts {
        for place in deopt.places.iter().filter(|place| !is_host_script(&place.script)) {
            scripts.entry(&place.script).or_default().push((deopt, place));
        }
    }
    scripts.shift_remove(GENERATED);

    let names: Vec<_> = sources.iter().map(|source| parts_of(source.name())).collect();
    let (mut files, mut strangers) = (FxHashMap::default(), Vec::new());
    for (&script, sightings) in &scripts {
        match file_named(script, &names) {
            Some(file) => {
                check(sightings, &sources[file])?;
                files.insert(script, file as u32);
            }
            None => strangers.push((script, sightings)),
        }
    }
    // Pasted text has no name, and a copy may have another.
    if !files.values().any(|&file| file as usize == main) {
        match strangers.iter().find(|(_, sightings)| check(sightings, &sources[main]).is_ok()) {
            Some((script, _)) => drop(files.insert(script, main as u32)),
            None if files.is_empty() => {
                strangers.iter().try_for_each(|(_, all)| check(all, &sources[main]))?
            }
            None => {}
        }
    }
    Ok(files)
}

/// The one whose name shares the longest end with the script's path.
fn file_named(script: &str, names: &[Vec<String>]) -> Option<usize> {
    let parts = parts_of(script);
    let shared = |name: &Vec<String>| {
        let is_same = parts.ends_with(name) || name.ends_with(&parts);
        if is_same { name.len().min(parts.len()) } else { 0 }
    };
    (0..names.len()).rev().max_by_key(|&file| shared(&names[file])).filter(|&file| shared(&names[file]) > 0)
}

fn check(sightings: &Sightings, source: &Source) -> Result<(), String> {
    for &(deopt, place) in sightings {
        let (script, V8Place { line, column, .. }) = (shorten(&place.script, MAX_NAME_CHARACTERS), place);
        if !fits(deopt, place, source) {
            return Err(format!(
                "V8 has a deopt at line {line}, column {column} of {script}, and that is another place in this source."
            ));
        }
        // The function that was compiled holds the outermost place.
        let name = deopt.function.as_deref().filter(|_| deopt.places.last() == Some(place)).map(own_name);
        if let Some(name) = name.filter(|name| !source.text().contains(name)) {
            let name = shorten(name, MAX_NAME_CHARACTERS);
            return Err(format!(
                "V8 has a deopt in a function `{name}` of {script}, and this source has none."
            ));
        }
    }
    Ok(())
}

/// V8 may put more in front, as in `get size` and `List.prototype.add`. What it makes up stands in `<>`.
pub fn own_name(function: &str) -> &str {
    function.rsplit([' ', '.']).next().filter(|name| !name.starts_with('<')).unwrap_or_default()
}

pub fn fits(deopt: &V8Deopt, place: &V8Place, source: &Source) -> bool {
    let V8Place { line, column, offset, .. } = *place;
    let start = source.bytes(&SourceRange { line, column, ..SourceRange::default() }).start;
    let found = source.range(0, start as u32..start as u32);
    let (before, after) = source.text().split_at(start);
    let is_name = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    if (found.line, found.column) != (line, column)
        || (before.ends_with(is_name) && after.starts_with(is_name))
    {
        return false;
    }
    match offset {
        // A byte-order mark, and the CR of each line's end, may have been dropped since.
        Some(offset) => offset
            .checked_sub(source.units_before(start))
            .is_some_and(|surplus| [0, 1, line - 1, line].contains(&surplus)),
        None => !deopt.class.is_eager() || after.starts_with(|character: char| !character.is_whitespace()),
    }
}

//! Replacing matches, by a template such as `"$2 $1"` or by a function.

use super::exec::{self, flags_if_untouched};
use super::protocols::Matches;
use super::regexp_and_string;
use crate::builtins::support::StringBuilder;
use crate::{Arguments, Key, Result, Value, Vm};
use bailout_regexp::Flags;
use smallvec::SmallVec;
use std::ops::Range;

const DOLLAR: u16 = b'$' as u16;

pub fn replace(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (regexp, string) = regexp_and_string(vm, call)?;
    let mut replacer = Replacer::new(vm, string, call.get(1))?;
    match flags_if_untouched(vm, regexp) {
        Some(flags) => replace_untouched(vm, regexp, flags, &mut replacer)?,
        None => {
            let (mut matches, mut results) = (Matches::from_start(vm, regexp, string)?, Vec::new());
            while let Some((result, _)) = matches.next(vm)? {
                vm.charge(size_of::<Value>())?;
                results.push(result);
            }
            for result in results {
                vm.scope(|vm| replace_result(vm, result, &mut replacer))?;
            }
        }
    }
    replacer.finish(vm)
}

fn replace_untouched(vm: &mut Vm, regexp: Value, flags: Flags, replacer: &mut Replacer) -> Result<()> {
    let string = replacer.string;
    // A function could give the regular expression another pattern.
    let pattern = vm.root(exec::handle(vm, regexp));
    let width = 2 * exec::pattern(vm, regexp).regexp.group_count();
    let all = if flags.contains(Flags::GLOBAL) {
        exec::all_matches(vm, regexp, string)?
    } else if exec::next_match(vm, regexp, string)? {
        vm.matcher.last_match().to_vec()
    } else {
        return Ok(());
    };
    all.chunks(width).try_for_each(|spans| {
        vm.scope(|vm| {
            if replacer.is_constant {
                return replacer.replace(vm, Found { start: spans[0], end: spans[1], ..Found::NOTHING });
            }
            let captures = exec::captures(vm, string, spans)?;
            let groups = exec::named_groups(vm, pattern, &captures)?;
            replacer.replace(vm, Found { start: spans[0], end: spans[1], captures: &captures, groups })
        })
    })
}

/// For whatever the program's own `exec` gave.
fn replace_result(vm: &mut Vm, result: Value, replacer: &mut Replacer) -> Result<()> {
    let count = vm.length_of(result)?;
    let text = vm.get(result, Key::Index(0)).and_then(|text| vm.to_string(text))?;
    let index = vm.get(result, vm.names.index).and_then(|index| vm.to_integer(index))?;
    let start = (index as u32).min(vm.string_length(replacer.string));
    let mut captures = vec![text];
    for index in 1..count {
        vm.poll()?;
        vm.charge(size_of::<Value>())?;
        let capture = vm.index_key(index).and_then(|key| vm.get(result, key))?;
        captures.push(if capture.is_undefined() { capture } else { vm.to_string(capture)? });
    }
    let mut groups = vm.get(result, vm.names.groups)?;
    if !groups.is_undefined() && !vm.is_callable(replacer.replacement) {
        groups = vm.to_object(groups)?;
    }
    replacer.replace(vm, Found { start, end: start + vm.string_length(text), captures: &captures, groups })
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub start: u32,
    pub end: u32,
    /// The text that matched, and then that of each group.
    pub captures: &'a [Value],
    /// The named groups, or undefined.
    pub groups: Value,
}

impl Found<'_> {
    const NOTHING: Found<'static> = Found { start: 0, end: 0, captures: &[], groups: Value::UNDEFINED };
}

/// Builds the result from left to right.
pub struct Replacer {
    string: Value,
    /// A function, or else a flat string.
    replacement: Value,
    /// Whether the replacement is the same for every match.
    is_constant: bool,
    text: StringBuilder,
    /// How much of the string has been dealt with. `None` until the first match.
    copied: Option<u32>,
}

/// What a `$` in a template stands for.
enum Insertion {
    /// A part of the template itself.
    Template(Range<usize>),
    Subject(Range<u32>),
    Capture(Value),
    /// Where the template has the name of a group.
    Named(Range<usize>),
}

impl Replacer {
    pub fn new(vm: &mut Vm, string: Value, mut replacement: Value) -> Result<Replacer> {
        let mut is_constant = false;
        if !vm.is_callable(replacement) {
            replacement = vm.to_string(replacement).and_then(|template| vm.flatten(template))?;
            vm.poll_for_pass(vm.string_length(replacement))?;
            is_constant = !vm.units(replacement).contains(&DOLLAR);
        }
        Ok(Replacer { string, replacement, is_constant, text: StringBuilder::default(), copied: None })
    }

    /// A match that starts inside the one before it has its effects, but is left out.
    pub fn replace(&mut self, vm: &mut Vm, found: Found) -> Result<()> {
        let (copied, length) = (self.copied.unwrap_or(0), self.text.units.len());
        self.copy(vm, copied..found.start)?;
        if self.is_constant {
            self.text.push_string(vm, self.replacement)?;
        } else if vm.is_callable(self.replacement) {
            let mut arguments = SmallVec::<[Value; 8]>::from_slice(found.captures);
            arguments.extend([Value::smi(found.start as i32), self.string]);
            arguments.extend(Some(found.groups).filter(|groups| !groups.is_undefined()));
            let replacement = vm.call(self.replacement, Value::UNDEFINED, &arguments)?;
            self.text.push_value(vm, replacement)?;
        } else {
            self.expand(vm, found)?;
        }
        vm.poll_for_pass((self.text.units.len() - length) as u32)?;
        if found.start < copied {
            self.text.units.truncate(length);
        } else {
            self.copied = Some(found.end);
        }
        Ok(())
    }

    pub fn finish(mut self, vm: &mut Vm) -> Result<Value> {
        let Some(copied) = self.copied else { return Ok(self.string) };
        let length = vm.string_length(self.string);
        // Taking a word off the start of a long text must not copy the rest.
        if self.text.units.is_empty() {
            return vm.substring(self.string, copied, length);
        }
        self.copy(vm, copied..length)?;
        self.text.finish(vm)
    }

    fn expand(&mut self, vm: &mut Vm, found: Found) -> Result<()> {
        let mut position = 0;
        while position < vm.string_length(self.replacement) as usize {
            let (insertion, end) = self.insertion(vm, position, found);
            vm.poll_for_pass((end - position) as u32)?;
            position = end;
            let value = match insertion {
                Insertion::Template(part) => {
                    self.text.push_part(vm, self.replacement, part)?;
                    continue;
                }
                Insertion::Subject(part) => {
                    self.copy(vm, part)?;
                    continue;
                }
                Insertion::Capture(capture) => capture,
                Insertion::Named(name) => {
                    let name = vm.substring(self.replacement, name.start as u32, name.end as u32)?;
                    vm.to_key(name).and_then(|key| vm.get(found.groups, key))?
                }
            };
            if !value.is_undefined() {
                self.text.push_value(vm, value)?;
            }
        }
        Ok(())
    }

    /// What the template has at a position, and where that ends.
    fn insertion(&self, vm: &Vm, start: usize, found: Found) -> (Insertion, usize) {
        let template = vm.units(self.replacement);
        let find = |wanted: u16| template[start + 1..].iter().position(|&unit| unit == wanted);
        let ascii = |offset: usize| template.get(start + offset).and_then(|&unit| u8::try_from(unit).ok());
        let capture = |digits: &[u8]| {
            let number = digits.iter().fold(0, |number, digit| number * 10 + usize::from(digit - b'0'));
            found.captures.get(number).filter(|_| number > 0).copied().map(Insertion::Capture)
        };
        let special = match [0, 1, 2].map(ascii) {
            [Some(b'$'), Some(b'$'), _] => Some((Insertion::Template(start..start + 1), 2)),
            [Some(b'$'), Some(b'&'), _] => Some((Insertion::Capture(found.captures[0]), 2)),
            [Some(b'$'), Some(b'`'), _] => Some((Insertion::Subject(0..found.start), 2)),
            [Some(b'$'), Some(b'\''), _] => {
                Some((Insertion::Subject(found.end..vm.string_length(self.string)), 2))
            }
            [Some(b'$'), Some(first @ b'0'..=b'9'), second] => {
                let both = second.filter(u8::is_ascii_digit).and_then(|second| capture(&[first, second]));
                both.zip(Some(3)).or_else(|| capture(&[first]).zip(Some(2)))
            }
            [Some(b'$'), Some(b'<'), _] if !found.groups.is_undefined() => {
                let closing = find(b'>'.into()).map(|offset| start + 1 + offset);
                closing.map(|closing| (Insertion::Named(start + 2..closing), closing + 1 - start))
            }
            _ => None,
        };
        if let Some((insertion, length)) = special {
            return (insertion, start + length);
        }
        let end = find(DOLLAR).map_or(template.len(), |offset| start + 1 + offset);
        (Insertion::Template(start..end), end)
    }

    fn copy(&mut self, vm: &mut Vm, part: Range<u32>) -> Result<()> {
        if part.is_empty() {
            return Ok(());
        }
        self.text.push_part(vm, self.string, part.start as usize..part.end as usize)
    }
}

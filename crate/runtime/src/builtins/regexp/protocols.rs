//! What `match`, `matchAll`, `search` and `split` do with a regular expression.

use super::exec::{self, exec, flags_if_untouched, last_index, set_last_index};
use super::pattern::with_pattern;
use super::regexp_and_string;
use crate::builtins::iterator::new_prototype;
use crate::builtins::support::{found_at, species_constructor};
use crate::{Arguments, Builtin, ElementsKind, HostData, Key, Parts, Result, Value, Vm};
use bailout_regexp::{Flags, next_position};

pub fn install(vm: &mut Vm) -> Result<()> {
    let next = Builtin::native("%RegExpStringIterator%.prototype.next", 0, next);
    vm.realm.regexp_iterator_prototype = new_prototype(vm, "RegExp String Iterator", next)?;
    Ok(())
}

/// A walk over the matches in a flat string, by way of the object's own `exec` and `lastIndex`.
#[derive(Clone, Copy)]
pub struct Matches {
    regexp: Value,
    string: Value,
    is_global: bool,
    is_unicode: bool,
    is_done: bool,
}

impl HostData for Matches {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.number("Global", self.is_global.into());
        parts.number("Unicode", self.is_unicode.into());
        parts.number("Done", self.is_done.into());
        parts.value("IteratingRegExp", self.regexp);
        parts.value("IteratedString", self.string);
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.regexp);
        visit(self.string);
    }
}

impl Matches {
    /// A global one starts over.
    pub fn from_start(vm: &mut Vm, regexp: Value, string: Value) -> Result<Matches> {
        let matches = Matches::new(regexp, string, &letters(vm, regexp)?);
        if matches.is_global {
            set_last_index(vm, regexp, 0)?;
        }
        Ok(matches)
    }

    fn new(regexp: Value, string: Value, letters: &str) -> Matches {
        let (is_global, is_unicode) = (letters.contains('g'), letters.contains(['u', 'v']));
        Matches { regexp, string, is_global, is_unicode, is_done: false }
    }

    /// The next result of `exec`. A global walk also gives the text that matched.
    pub fn next(&mut self, vm: &mut Vm) -> Result<Option<(Value, Value)>> {
        vm.poll()?;
        let result = if self.is_done { Value::NULL } else { exec(vm, self.regexp, self.string)? };
        self.is_done = result == Value::NULL || !self.is_global;
        if self.is_done {
            return Ok((result != Value::NULL).then_some((result, Value::UNDEFINED)));
        }
        let text = vm.get(result, Key::Index(0)).and_then(|text| vm.to_string(text))?;
        if vm.string_length(text) == 0 {
            let index = last_index(vm, self.regexp)?;
            set_last_index(vm, self.regexp, self.after(vm, index))?;
        }
        Ok(Some((result, text)))
    }

    fn after(&self, vm: &Vm, index: u64) -> u64 {
        if index >= vm.string_length(self.string).into() {
            return index + 1;
        }
        next_position(vm.units(self.string), index as usize, self.is_unicode) as u64
    }
}

pub fn match_(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (regexp, string) = regexp_and_string(vm, call)?;
    let mut texts = Vec::new();
    match flags_if_untouched(vm, regexp) {
        Some(flags) if !flags.contains(Flags::GLOBAL) => return exec(vm, regexp, string),
        Some(_) => {
            let width = 2 * exec::pattern(vm, regexp).regexp.group_count();
            for spans in exec::all_matches(vm, regexp, string)?.chunks(width) {
                texts.push(vm.substring(string, spans[0], spans[1])?);
            }
        }
        None => {
            let mut matches = Matches::from_start(vm, regexp, string)?;
            if !matches.is_global {
                return exec(vm, regexp, string);
            }
            while let Some((_, text)) = matches.next(vm)? {
                vm.charge(size_of::<Value>())?;
                texts.push(text);
            }
        }
    }
    if texts.is_empty() { Ok(Value::NULL) } else { vm.new_array(&texts) }
}

pub fn match_all(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (regexp, string) = regexp_and_string(vm, call)?;
    let matches = with_copy(vm, regexp, string, false)?;
    let index = last_index(vm, regexp)?;
    set_last_index(vm, matches.regexp, index)?;
    vm.new_host_object(vm.realm.regexp_iterator_prototype, matches)
}

fn next(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let Some(mut matches) = vm.host_data::<Matches>(call.this).copied() else {
        return Err(crate::builtins::support::incompatible_receiver(vm, call));
    };
    let result = matches.next(vm)?.map(|(result, _)| result);
    if let Some(stored) = vm.host_data_mut::<Matches>(call.this) {
        stored.is_done |= matches.is_done;
    }
    vm.new_iterator_result(result.unwrap_or(Value::UNDEFINED), result.is_none())
}

pub fn search(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (regexp, string) = regexp_and_string(vm, call)?;
    if let Some(flags) = flags_if_untouched(vm, regexp) {
        let is_found = exec::find(vm, regexp, string, 0, flags.contains(Flags::STICKY))?;
        return found_at(vm, is_found.then(|| vm.matcher.last_match()[0].into()));
    }
    let before = restore_last_index(vm, regexp, Value::smi(0))?;
    let result = exec(vm, regexp, string)?;
    restore_last_index(vm, regexp, before)?;
    if result == Value::NULL { Ok(Value::smi(-1)) } else { vm.get(result, vm.names.index) }
}

/// Assigns only a value that differs. Gives the one that it had.
fn restore_last_index(vm: &mut Vm, regexp: Value, wanted: Value) -> Result<Value> {
    let current = vm.get(regexp, vm.names.last_index)?;
    if !vm.same_value(current, wanted)? {
        vm.set(regexp, vm.names.last_index, wanted)?;
    }
    Ok(current)
}

pub fn split(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let (regexp, string) = regexp_and_string(vm, call)?;
    // Converting any other limit could run code that touches the regular expression.
    let is_plain = call.get(1).is_undefined() || vm.is_number(call.get(1));
    let untouched = flags_if_untouched(vm, regexp).filter(|_| is_plain);
    let splitter = match untouched {
        Some(flags) => Matches { is_unicode: flags.is_unicode(), ..Matches::new(regexp, string, "") },
        None => with_copy(vm, regexp, string, true)?,
    };
    let limit = if call.get(1).is_undefined() { u32::MAX } else { vm.to_uint32(call.get(1))? };
    let mut pieces = Pieces { array: vm.new_filled_array(ElementsKind::PackedObject, &[])?, room: limit };
    let length = vm.string_length(string);
    let (mut start, mut from) = (0, 0);
    // The empty string is looked at once.
    while pieces.room > 0 && from < length.max(1) {
        vm.poll()?;
        let separator = match untouched {
            Some(_) => next_separator(vm, splitter, from)?,
            None => separator_at(vm, splitter, from)?,
        };
        match separator {
            Some(_) if length == 0 => return Ok(pieces.array),
            Some(separator) if separator.end != start => {
                let piece = vm.substring(string, start, separator.start)?;
                pieces.push(vm, piece)?;
                pieces.push_captures(vm, string, &separator.captures)?;
                (start, from) = (separator.end, separator.end);
            }
            None if untouched.is_some() => break,
            _ => from = splitter.after(vm, from.into()) as u32,
        }
    }
    let rest = vm.substring(string, start, length)?;
    pieces.push(vm, rest).map(|()| pieces.array)
}

struct Separator {
    start: u32,
    end: u32,
    captures: Captures,
}

enum Captures {
    Spans(exec::Spans),
    /// What the program's own `exec` gave.
    Result(Value),
}

fn next_separator(vm: &mut Vm, splitter: Matches, from: u32) -> Result<Option<Separator>> {
    let is_found = exec::find(vm, splitter.regexp, splitter.string, from as usize, false)?;
    let spans = is_found.then(|| exec::Spans::from_slice(vm.matcher.last_match()));
    let inside = spans.filter(|spans| spans[0] < vm.string_length(splitter.string).max(1));
    Ok(inside.map(|spans| Separator { start: spans[0], end: spans[1], captures: Captures::Spans(spans) }))
}

fn separator_at(vm: &mut Vm, splitter: Matches, start: u32) -> Result<Option<Separator>> {
    let length = vm.string_length(splitter.string);
    if length > 0 {
        set_last_index(vm, splitter.regexp, start.into())?;
    }
    let result = exec(vm, splitter.regexp, splitter.string)?;
    if result == Value::NULL {
        return Ok(None);
    }
    let end = if length > 0 { last_index(vm, splitter.regexp)?.min(length.into()) as u32 } else { 0 };
    Ok(Some(Separator { start, end, captures: Captures::Result(result) }))
}

/// The result of `split`, which takes nothing beyond its limit.
struct Pieces {
    array: Value,
    room: u32,
}

impl Pieces {
    fn push(&mut self, vm: &mut Vm, piece: Value) -> Result<()> {
        let Some(room) = self.room.checked_sub(1) else { return Ok(()) };
        self.room = room;
        vm.array_push(self.array, piece)
    }

    fn push_captures(&mut self, vm: &mut Vm, string: Value, captures: &Captures) -> Result<()> {
        match *captures {
            Captures::Spans(ref spans) => exec::captures(vm, string, &spans[2..])?
                .into_iter()
                .try_for_each(|capture| self.push(vm, capture)),
            Captures::Result(_) if self.room == 0 => Ok(()),
            Captures::Result(result) => {
                let count = vm.length_of(result)?.saturating_sub(1).min(self.room.into());
                (1..=count).try_for_each(|index| {
                    vm.poll()?;
                    let capture = vm.index_key(index).and_then(|key| vm.get(result, key))?;
                    self.push(vm, capture)
                })
            }
        }
    }
}

/// A walk that leaves the regular expression alone, and uses a copy that its class makes.
fn with_copy(vm: &mut Vm, regexp: Value, string: Value, is_sticky: bool) -> Result<Matches> {
    let constructor = species_constructor(vm, regexp, vm.realm.regexp_constructor)?;
    if let Some(flags) =
        flags_if_untouched(vm, regexp).filter(|_| constructor == vm.realm.regexp_constructor && !is_sticky)
    {
        let (is_global, is_unicode) = (flags.contains(Flags::GLOBAL), flags.is_unicode());
        let regexp = with_pattern(vm, exec::handle(vm, regexp))?;
        return Ok(Matches { regexp, string, is_global, is_unicode, is_done: false });
    }
    let mut letters = letters(vm, regexp)?;
    if is_sticky && !letters.contains('y') {
        letters.push('y');
    }
    let flags = vm.new_string(&letters)?;
    Ok(Matches::new(vm.construct(constructor, &[regexp, flags], constructor)?, string, &letters))
}

fn letters(vm: &mut Vm, regexp: Value) -> Result<String> {
    vm.get(regexp, vm.names.flags).and_then(|flags| vm.to_text(flags))
}

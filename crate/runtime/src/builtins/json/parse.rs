//! `JSON.parse`, with V8's messages.

use super::{array_length, outermost_holder};
use crate::builtins::number_text::string_to_number;
use crate::builtins::object::enumerable_names;
use crate::{Abrupt, Attributes, Descriptor, Key, Result, Value, Vm};
use bailout_heap::Loan;
use std::borrow::Cow;

/// What the host holds for a member until its container ends.
const MEMBER_BYTES: usize = 16;

pub fn parse(vm: &mut Vm, text: Value, reviver: Value) -> Result<Value> {
    let text = vm.to_units(text)?;
    let value = Parser { vm, text: &text, position: 0, keys: Vec::new(), values: Vec::new() }.document()?;
    drop(text);
    if !vm.is_callable(reviver) {
        return Ok(value);
    }
    let (holder, key) = outermost_holder(vm, value)?;
    revive(vm, holder, key, reviver)
}

fn revive(vm: &mut Vm, holder: Value, key: Key, reviver: Value) -> Result<Value> {
    let value = vm.get(holder, key)?;
    if vm.is_receiver(value) {
        let (length, names) = if vm.counts_as_array(value)? {
            (array_length(vm, value)?, Vec::new())
        } else {
            (0, enumerable_names(vm, value)?)
        };
        for inner in (0..length).map(Key::Index).chain(names) {
            vm.scope(|vm| {
                let revived = vm.nested(|vm| revive(vm, value, inner, reviver))?;
                // Where the reviver has made the property fixed, it silently stays.
                match revived {
                    Value::UNDEFINED => vm.try_delete(value, inner),
                    _ => vm.try_define(value, inner, Descriptor::data(revived, Attributes::ALL)),
                }
            })?;
        }
    }
    let name = vm.key_value(key)?;
    vm.call(reviver, holder, &[name, value])
}

struct Parser<'a> {
    vm: &'a mut Vm,
    text: &'a [u16],
    position: usize,
    /// The members of the open containers, outermost first.
    keys: Vec<Key>,
    values: Vec<Value>,
}

/// An array or an object whose end has not come yet.
#[derive(Clone, Copy)]
struct Open {
    is_array: bool,
    /// Where its members start among the values.
    start: usize,
}

fn new_object(vm: &mut Vm, keys: &[Key], values: &[Value]) -> Result<Value> {
    let names = keys.iter().filter(|key| matches!(key, Key::Name(_))).count();
    let shape = vm.literal_shape(names.try_into().unwrap_or(u16::MAX))?;
    let object = vm.new_object_of_shape(shape)?;
    for (&key, &value) in keys.iter().zip(values) {
        vm.poll()?;
        if let Key::Index(index) = key {
            vm.expect_index_in_literal(object, index)?;
        }
        vm.define_value(object, key, value, Attributes::ALL)?;
    }
    Ok(object)
}

impl<'a> Parser<'a> {
    /// Keeps its own stack, so that no depth of nesting can overflow the host's.
    fn document(&mut self) -> Result<Value> {
        let (mut open, mut loan) = (Vec::new(), Loan::default());
        loop {
            self.vm.poll()?;
            self.vm.lend(&mut loan, (self.values.len() + open.len()) * MEMBER_BYTES)?;
            let Some(mut value) = self.begin_value(&mut open)? else { continue };
            loop {
                let Some(&innermost) = open.last() else {
                    return match self.next_token() {
                        None => Ok(value),
                        Some(_) => Err(self.complain("Unexpected non-whitespace character after")),
                    };
                };
                if self.add(innermost, value)? {
                    break;
                }
                value = self.close(innermost)?;
                open.pop();
            }
        }
    }

    /// Reads a whole value, or opens a container that has something in it.
    fn begin_value(&mut self, open: &mut Vec<Open>) -> Result<Option<Value>> {
        let closing = match self.next_token() {
            Some(b'[') => b']',
            Some(b'{') => b'}',
            Some(b'"') => {
                return self.string().and_then(|units| self.vm.new_string_from_units(&units)).map(Some);
            }
            Some(b'-' | b'0'..=b'9') => return self.number().map(Some),
            Some(b't') => return self.word("true", Value::TRUE),
            Some(b'f') => return self.word("false", Value::FALSE),
            Some(b'n') => return self.word("null", Value::NULL),
            _ => return Err(self.unexpected()),
        };
        self.position += 1;
        match (closing, self.skip_token(closing)) {
            (b']', true) => return self.vm.new_array(&[]).map(Some),
            (_, true) => return self.vm.new_object().map(Some),
            (b']', false) => {}
            (_, false) => self.key("Expected property name or '}' in")?,
        }
        open.push(Open { is_array: closing == b']', start: self.values.len() });
        Ok(None)
    }

    /// An object gets the shape of a literal of that many properties.
    fn close(&mut self, Open { is_array, start }: Open) -> Result<Value> {
        let values = &self.values[start..];
        let container = if is_array {
            self.vm.new_array(values)?
        } else {
            let first_key = self.keys.len() - values.len();
            let object = new_object(self.vm, &self.keys[first_key..], values)?;
            self.keys.truncate(first_key);
            object
        };
        self.values.truncate(start);
        Ok(container)
    }

    /// Whether another value follows in this container.
    #[inline(always)]
    fn add(&mut self, open: Open, value: Value) -> Result<bool> {
        self.values.push(value);
        let (closing, complaint) = match open.is_array {
            true => (b']', "Expected ',' or ']' after array element in"),
            false => (b'}', "Expected ',' or '}' after property value in"),
        };
        if self.skip_token(b',') {
            if !open.is_array {
                self.key("Expected double-quoted property name in")?;
            }
            return Ok(true);
        }
        if self.skip_token(closing) { Ok(false) } else { Err(self.complain(complaint)) }
    }

    fn key(&mut self, complaint: &str) -> Result<()> {
        if self.next_token() != Some(b'"') {
            return Err(self.complain(complaint));
        }
        let name = self.string()?;
        if !self.skip_token(b':') {
            return Err(self.complain("Expected ':' after property name in"));
        }
        let name = self.vm.make(|heap| heap.intern(&name))?;
        self.keys.push(self.vm.key_of_name(name));
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self) -> Result<Cow<'a, [u16]>> {
        let rest = &self.text[self.position + 1..];
        let (plain, rest) =
            rest.split_at(rest.iter().take_while(|unit| !matches!(unit, ..0x20 | 0x22 | 0x5c)).count());
        self.position += plain.len();
        if rest.first() != Some(&b'"'.into()) {
            return self.rest_of_string(plain.to_vec()).map(Cow::Owned);
        }
        self.position += 2;
        Ok(Cow::Borrowed(plain))
    }

    fn rest_of_string(&mut self, mut units: Vec<u16>) -> Result<Vec<u16>> {
        loop {
            self.position += 1;
            units.push(match self.peek() {
                None => return Err(self.complain("Unterminated string in")),
                Some(b'"') => break,
                Some(..0x20) => return Err(self.complain("Bad control character in string literal in")),
                Some(b'\\') => self.escape()?,
                Some(_) => self.text[self.position],
            });
        }
        self.position += 1;
        Ok(units)
    }

    fn escape(&mut self) -> Result<u16> {
        self.position += 1;
        Ok(match self.peek() {
            Some(byte @ (b'"' | b'\\' | b'/')) => byte.into(),
            Some(b'b') => 0x08,
            Some(b't') => 0x09,
            Some(b'n') => 0x0a,
            Some(b'f') => 0x0c,
            Some(b'r') => 0x0d,
            Some(b'u') => (0..4).try_fold(0, |unit, _| {
                self.position += 1;
                let digit = self.peek().and_then(|byte| char::from(byte).to_digit(16));
                digit
                    .map(|digit| unit << 4 | digit as u16)
                    .ok_or_else(|| self.complain("Bad Unicode escape in"))
            })?,
            Some(_) => return Err(self.complain("Bad escaped character in")),
            None => return Err(self.unexpected()),
        })
    }

    fn number(&mut self) -> Result<Value> {
        let start = self.position;
        self.skip(b"-");
        if !self.skip(b"0") {
            self.digits("No number after minus sign in")?;
        } else if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(self.unexpected());
        }
        if self.skip(b".") {
            self.digits("Unterminated fractional number in")?;
        }
        if self.skip(b"eE") {
            self.skip(b"+-");
            self.digits("Exponent part is missing a number in")?;
        }
        self.vm.number(string_to_number(&self.text[start..self.position]))
    }

    fn digits(&mut self, complaint: &str) -> Result<()> {
        let start = self.position;
        self.skip_while(|byte| byte.is_ascii_digit());
        if self.position > start { Ok(()) } else { Err(self.complain(complaint)) }
    }

    fn word(&mut self, word: &str, value: Value) -> Result<Option<Value>> {
        if word.bytes().all(|byte| self.skip(&[byte])) { Ok(Some(value)) } else { Err(self.unexpected()) }
    }

    /// All units beyond Latin-1 look alike to the grammar.
    #[inline(always)]
    fn peek(&self) -> Option<u8> {
        self.text.get(self.position).map(|&unit| unit.min(0xff) as u8)
    }

    #[inline(always)]
    fn skip(&mut self, any_of: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| any_of.contains(&byte));
        self.position += usize::from(found);
        found
    }

    #[inline(always)]
    fn skip_while(&mut self, is_skipped: impl Fn(u8) -> bool) {
        while self.peek().is_some_and(&is_skipped) {
            self.position += 1;
        }
    }

    #[inline(always)]
    fn next_token(&mut self) -> Option<u8> {
        self.skip_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
        self.peek()
    }

    #[inline(always)]
    fn skip_token(&mut self, token: u8) -> bool {
        self.next_token();
        self.skip(&[token])
    }

    #[cold]
    fn complain(&mut self, complaint: &str) -> Abrupt {
        self.vm.syntax_error(format!("{complaint} JSON at position {}", self.position))
    }

    fn unexpected(&mut self) -> Abrupt {
        const CONTEXT: usize = 10;
        let (position, length) = (self.position, self.text.len());
        let quote =
            |start: usize, end: usize| format!("\"{}\"", String::from_utf16_lossy(&self.text[start..end]));
        let excerpt = match self.peek() {
            None => return self.vm.syntax_error("Unexpected end of JSON input"),
            Some(b'"') => return self.complain("Unexpected string in"),
            Some(b'-' | b'0'..=b'9') => return self.complain("Unexpected number in"),
            _ if length <= 2 * CONTEXT => quote(0, length),
            _ if position < CONTEXT => format!("{}...", quote(0, position + CONTEXT)),
            _ if position < length - CONTEXT => {
                format!("...{}...", quote(position - CONTEXT, position + CONTEXT))
            }
            _ => format!("...{}", quote(position - CONTEXT, length)),
        };
        if ["undefined", "NaN", "Infinity", "[object Object]"].contains(&excerpt.trim_matches('"')) {
            return self.vm.syntax_error(format!("{excerpt} is not valid JSON"));
        }
        let token = String::from_utf16_lossy(&self.text[position..=position]);
        self.vm.syntax_error(format!("Unexpected token '{token}', {excerpt} is not valid JSON"))
    }
}

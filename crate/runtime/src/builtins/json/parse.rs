//! `JSON.parse`, with V8's messages.

use super::{array_length, outermost_holder};
use crate::builtins::number_text::string_to_number;
use crate::builtins::object::enumerable_names;
use crate::{Abrupt, Attributes, Descriptor, Key, Result, Value, Vm};

/// What the host holds for a property until its object ends.
const PROPERTY_BYTES: usize = 16;

pub fn parse(vm: &mut Vm, text: Value, reviver: Value) -> Result<Value> {
    let text = vm.to_units(text)?;
    let value = Parser { vm, text: &text, position: 0 }.document()?;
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
}

/// An array or an object whose end has not come yet.
enum Open {
    Array(Value),
    /// It is made at its end, with the shape of a literal of that many properties.
    Object {
        properties: Vec<(Key, Value)>,
        waiting: Key,
    },
}

impl Parser<'_> {
    /// Keeps its own stack, so that no depth of nesting can overflow the host's.
    fn document(&mut self) -> Result<Value> {
        let mut open = Vec::new();
        loop {
            self.vm.poll()?;
            let Some(mut value) = self.begin_value(&mut open)? else { continue };
            loop {
                let Some(innermost) = open.last_mut() else {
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
            Some(b'"') => return self.string().map(Some),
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
            (b']', false) => open.push(Open::Array(self.vm.new_array(&[])?)),
            (_, false) => {
                let waiting = self.key("Expected property name or '}' in")?;
                open.push(Open::Object { properties: Vec::new(), waiting });
            }
        }
        Ok(None)
    }

    fn close(&mut self, open: &Open) -> Result<Value> {
        let properties = match open {
            &Open::Array(array) => return Ok(array),
            Open::Object { properties, .. } => properties,
        };
        let names = properties.iter().filter(|(key, _)| matches!(key, Key::Name(_))).count();
        let shape = self.vm.literal_shape(names.try_into().unwrap_or(u16::MAX))?;
        let object = self.vm.new_object_of_shape(shape)?;
        for &(key, value) in properties {
            self.vm.poll()?;
            if let Key::Index(index) = key {
                self.vm.expect_index_in_literal(object, index)?;
            }
            self.vm.define_value(object, key, value, Attributes::ALL)?;
        }
        Ok(object)
    }

    /// Whether another value follows in this container.
    fn add(&mut self, open: &mut Open, value: Value) -> Result<bool> {
        let (closing, complaint) = match open {
            Open::Object { properties, waiting } => {
                self.vm.charge(PROPERTY_BYTES)?;
                properties.push((*waiting, value));
                (b'}', "Expected ',' or '}' after property value in")
            }
            Open::Array(array) => {
                self.vm.array_push(*array, value)?;
                (b']', "Expected ',' or ']' after array element in")
            }
        };
        if self.skip_token(b',') {
            if let Open::Object { waiting, .. } = open {
                *waiting = self.key("Expected double-quoted property name in")?;
            }
            return Ok(true);
        }
        if self.skip_token(closing) { Ok(false) } else { Err(self.complain(complaint)) }
    }

    fn key(&mut self, complaint: &str) -> Result<Key> {
        if self.next_token() != Some(b'"') {
            return Err(self.complain(complaint));
        }
        let name = self.string()?;
        if self.skip_token(b':') {
            self.vm.to_key(name)
        } else {
            Err(self.complain("Expected ':' after property name in"))
        }
    }

    fn string(&mut self) -> Result<Value> {
        let mut units = Vec::new();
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
        self.vm.new_string_from_units(&units)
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
        while self.skip(b"0123456789") {}
        if self.position > start { Ok(()) } else { Err(self.complain(complaint)) }
    }

    fn word(&mut self, word: &str, value: Value) -> Result<Option<Value>> {
        if word.bytes().all(|byte| self.skip(&[byte])) { Ok(Some(value)) } else { Err(self.unexpected()) }
    }

    /// All units beyond Latin-1 look alike to the grammar.
    fn peek(&self) -> Option<u8> {
        self.text.get(self.position).map(|&unit| unit.min(0xff) as u8)
    }

    fn skip(&mut self, any_of: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| any_of.contains(&byte));
        self.position += usize::from(found);
        found
    }

    fn next_token(&mut self) -> Option<u8> {
        while self.skip(b" \t\n\r") {}
        self.peek()
    }

    fn skip_token(&mut self, token: u8) -> bool {
        self.next_token();
        self.skip(&[token])
    }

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

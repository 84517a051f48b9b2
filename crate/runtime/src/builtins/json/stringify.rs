//! `JSON.stringify`.

use super::{array_length, outermost_holder};
use crate::builtins::array::ArrayLike;
use crate::builtins::object::enumerable_names;
use crate::builtins::support::{ROOM_FOR_UNITS, StringBuilder};
use crate::objects::PlainFields;
use crate::{Abrupt, Key, Result, Value, View, Vm};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

const LONGEST_GAP: usize = 10;

pub fn stringify(vm: &mut Vm, value: Value, replacer: Value, space: Value) -> Result<Value> {
    let mut writer = Writer {
        replacer: vm.is_callable(replacer).then_some(replacer),
        allowed: (!vm.is_callable(replacer) && vm.counts_as_array(replacer)?)
            .then(|| allowed_keys(vm, replacer))
            .transpose()?,
        gap: gap(vm, space)?,
        path: Vec::new(),
        text: StringBuilder::default(),
    };
    let (holder, key) = outermost_holder(vm, value)?;
    let Some(value) = writer.prepare(vm, holder, key, value)? else { return Ok(Value::UNDEFINED) };
    if let Some(container) = writer.write_primitive(vm, value)? {
        writer.write_container(vm, key, container)?;
    }
    writer.text.finish(vm)
}

fn allowed_keys(vm: &mut Vm, list: Value) -> Result<Vec<Key>> {
    let (list, mut keys) = (ArrayLike::of(vm, list)?, IndexSet::<Key, FxBuildHasher>::default());
    for index in 0..list.length {
        let item = list.get(vm, index)?;
        if matches!(vm.view(vm.wrapped_value(item).unwrap_or(item)), View::String | View::Number(_)) {
            let name = vm.to_string(item)?;
            keys.insert(vm.to_key(name)?);
        }
    }
    Ok(keys.into_iter().collect())
}

fn gap(vm: &mut Vm, space: Value) -> Result<Vec<u16>> {
    let space = unwrap(vm, space)?;
    Ok(match vm.view(space) {
        View::Number(width) => vec![b' '.into(); LONGEST_GAP.min(width as usize)],
        View::String => vm.to_units(space)?.into_iter().take(LONGEST_GAP).collect(),
        _ => Vec::new(),
    })
}

#[inline]
fn unwrap(vm: &mut Vm, value: Value) -> Result<Value> {
    match vm.wrapped_value(value).map(|primitive| vm.view(primitive)) {
        Some(View::Number(_)) => vm.to_number(value).and_then(|number| vm.number(number)),
        Some(View::String) => vm.to_string(value),
        Some(View::BigInt) => Ok(vm.wrapped_value(value).unwrap_or(value)),
        Some(View::Boolean(truth)) => Ok(Value::boolean(truth)),
        _ => Ok(value),
    }
}

struct Writer {
    replacer: Option<Value>,
    allowed: Option<Vec<Key>>,
    gap: Vec<u16>,
    /// The containers that are being written, each with the key that led to it.
    path: Vec<(Key, Value)>,
    text: StringBuilder,
}

/// A container that is being written.
struct List {
    container: Value,
    /// Of its first member in the text.
    start: usize,
    members: Members,
    count: u32,
}

enum Members {
    Indices,
    Fields(PlainFields),
    Names(Vec<Key>),
}

impl Writer {
    /// The value to write for a property, after `toJSON` and the replacer, if JSON has a form for it.
    #[inline(always)]
    fn prepare(&self, vm: &mut Vm, holder: Value, key: Key, mut value: Value) -> Result<Option<Value>> {
        vm.poll()?;
        if vm.is_receiver(value) || vm.is_bigint(value) {
            let to_json = vm.get(value, vm.names.to_json)?;
            if vm.is_callable(to_json) {
                let name = vm.key_value(key)?;
                value = vm.call(to_json, value, &[name])?;
            }
        }
        if let Some(replacer) = self.replacer {
            let name = vm.key_value(key)?;
            value = vm.call(replacer, holder, &[name, value])?;
        }
        let value = unwrap(vm, value)?;
        Ok((!value.is_undefined() && !vm.is_symbol(value) && !vm.is_callable(value)).then_some(value))
    }

    /// Gives an object back instead.
    #[inline(always)]
    fn write_primitive(&mut self, vm: &mut Vm, value: Value) -> Result<Option<Value>> {
        match vm.view(value) {
            View::Object => return Ok(Some(value)),
            View::String => self.write_string(vm, value)?,
            View::BigInt => return Err(vm.type_error("Do not know how to serialize a BigInt")),
            View::Number(number) if number.is_finite() => self.text.push_value(vm, value)?,
            View::Boolean(truth) => self.text.push_text(if truth { "true" } else { "false" }),
            _ => self.text.push_text("null"),
        }
        Ok(None)
    }

    /// Only this recurses, and the steps stay out of line, so that a level takes little of the host's stack.
    fn write_container(&mut self, vm: &mut Vm, key: Key, container: Value) -> Result<()> {
        vm.nested(|vm| {
            let list = self.open(vm, key, container)?;
            for position in 0..list.count {
                vm.scope(|vm| match self.start_member(vm, &list, position)? {
                    Some((key, inner)) => self.write_container(vm, key, inner),
                    None => Ok(()),
                })?;
            }
            self.close(vm, &list)
        })
    }

    #[inline(never)]
    fn open(&mut self, vm: &mut Vm, key: Key, container: Value) -> Result<List> {
        if let Some(start) = self.path.iter().position(|&(_, outer)| outer == container) {
            return Err(circular_error(vm, &self.path[start..], key));
        }
        let members = match &self.allowed {
            _ if vm.counts_as_array(container)? => Members::Indices,
            Some(allowed) => Members::Names(allowed.clone()),
            None => match vm.plain_fields(container) {
                Some(fields) => Members::Fields(fields),
                None => Members::Names(enumerable_names(vm, container)?),
            },
        };
        let (count, bracket) = match &members {
            Members::Indices => (array_length(vm, container)?, b'['),
            Members::Fields(fields) => (fields.entries().len() as u32, b'{'),
            Members::Names(names) => (names.len() as u32, b'{'),
        };
        self.text.push_ascii(bracket);
        self.path.push((key, container));
        Ok(List { container, start: self.text.units.len(), members, count })
    }

    #[inline(never)]
    fn close(&mut self, vm: &mut Vm, list: &List) -> Result<()> {
        self.path.pop();
        if self.text.units.len() > list.start {
            self.new_line();
        }
        self.text.push_ascii(if matches!(list.members, Members::Indices) { b']' } else { b'}' });
        self.text.make_room(vm, 0)
    }

    /// Writes all of a member but an object, which it gives with its key.
    #[inline(never)]
    fn start_member(&mut self, vm: &mut Vm, list: &List, position: u32) -> Result<Option<(Key, Value)>> {
        let (container, is_array) = (list.container, matches!(list.members, Members::Indices));
        let (key, value) = match &list.members {
            Members::Indices => (Key::Index(position), vm.get(container, Key::Index(position))?),
            Members::Names(names) => (names[position as usize], vm.get(container, names[position as usize])?),
            Members::Fields(fields) => {
                let field = fields.entries()[position as usize];
                vm.poll()?;
                (Key::Name(field.0), fields.get(vm, container, field)?)
            }
        };
        let value = self.prepare(vm, container, key, value)?.or(is_array.then_some(Value::NULL));
        let Some(value) = value else { return Ok(None) };
        if self.text.units.len() > list.start {
            self.text.push_ascii(b',');
        }
        self.new_line();
        if !is_array {
            let name = vm.key_value(key)?;
            self.write_string(vm, name)?;
            self.text.push_ascii(b':');
            if !self.gap.is_empty() {
                self.text.push_ascii(b' ');
            }
        }
        Ok(self.write_primitive(vm, value)?.map(|inner| (key, inner)))
    }

    #[inline]
    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.text.push_text("\n");
            self.path.iter().for_each(|_| self.text.units.extend_from_slice(&self.gap));
        }
    }

    fn write_string(&mut self, vm: &mut Vm, string: Value) -> Result<()> {
        let flat = vm.flatten(string)?;
        let text = &mut self.text;
        text.push_ascii(b'"');
        let units = vm.units(flat);
        let is_plain = |&&unit: &&u16| !matches!(unit, ..0x20 | 0x22 | 0x5c | 0xd800..0xe000);
        let (plain, rest) = units.split_at(units.iter().take_while(is_plain).count());
        text.units.extend(plain.iter().copied());
        for decoded in char::decode_utf16(rest.iter().copied()) {
            match decoded {
                Ok('"') => text.push_text("\\\""),
                Ok('\\') => text.push_text("\\\\"),
                Ok('\x08') => text.push_text("\\b"),
                Ok('\t') => text.push_text("\\t"),
                Ok('\n') => text.push_text("\\n"),
                Ok('\x0c') => text.push_text("\\f"),
                Ok('\r') => text.push_text("\\r"),
                Ok(control @ ..' ') => text.push_text(&format!("\\u{:04x}", u32::from(control))),
                Ok(character) => text.units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
                Err(half) => text.push_text(&format!("\\u{:04x}", half.unpaired_surrogate())),
            }
            if text.units.len() as u64 > ROOM_FOR_UNITS {
                break;
            }
        }
        text.push_ascii(b'"');
        text.make_room(vm, 0)
    }
}

fn circular_error(vm: &mut Vm, circle: &[(Key, Value)], closing: Key) -> Abrupt {
    let object = |value| {
        format!("object with constructor '{}'", vm.constructor_name(value).as_deref().unwrap_or("Object"))
    };
    let step = |key| match key {
        Key::Index(index) => format!("index {index}"),
        Key::Name(name) => format!("property '{}'", vm.text(name)),
    };
    let mut lines = vec!["Converting circular structure to JSON".to_owned()];
    lines.extend(circle.iter().enumerate().filter_map(|(position, &(key, value))| match position {
        0 => Some(format!("--> starting at {}", object(value))),
        _ if position <= 2 || position == circle.len() - 1 => {
            Some(format!("|     {} -> {}", step(key), object(value)))
        }
        3 => Some("|     ...".to_owned()),
        _ => None,
    }));
    lines.push(format!("--- {} closes the circle", step(closing)));
    vm.type_error(lines.join("\n    "))
}

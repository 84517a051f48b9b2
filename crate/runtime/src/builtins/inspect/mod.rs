//! Shows a value as `console.log` does in Node 20.

mod contents;
mod heading;
pub mod layout;

use self::heading::{Heading, Kind};
use self::layout::{Block, counted, escape, indent, quote};
use super::number_text::number_to_string;
use super::object::record;
use super::support::{check_string_length, get_named};
use super::symbol::registered;
use crate::{Attributes, Key, Property, Result, Slot, Value, View, Vm};
use bailout_heap::Loan;

const LONGEST_STRING: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Options {
    /// Objects further inside than this are only named.
    pub depth: f64,
    pub shows_hidden: bool,
    /// With its target and its handler.
    pub shows_proxies: bool,
    /// How many elements of an array, a map or a set are shown.
    pub most_items: usize,
    pub line_width: usize,
    /// Otherwise each entry has a line of its own.
    pub is_compact: bool,
    pub is_sorted: bool,
}

impl Options {
    pub const DEFAULT: Options = Options {
        depth: 2.0,
        shows_hidden: false,
        shows_proxies: false,
        most_items: 100,
        line_width: 80,
        is_compact: true,
        is_sorted: false,
    };

    /// From the options that `util.inspect` takes.
    pub fn from_object(vm: &mut Vm, object: Value) -> Result<Options> {
        if !vm.is_receiver(object) {
            return Ok(Options::DEFAULT);
        }
        let mut limit = |name, default| match get_named(vm, object, name)? {
            Value::UNDEFINED => Ok(default),
            Value::NULL => Ok(f64::INFINITY),
            value => vm.to_number(value),
        };
        Ok(Options {
            depth: limit("depth", Options::DEFAULT.depth)?,
            most_items: limit("maxArrayLength", Options::DEFAULT.most_items as f64)? as usize,
            line_width: limit("breakLength", Options::DEFAULT.line_width as f64)? as usize,
            shows_hidden: get_named(vm, object, "showHidden")? == Value::TRUE,
            shows_proxies: get_named(vm, object, "showProxy")? == Value::TRUE,
            is_compact: get_named(vm, object, "compact")? != Value::FALSE,
            is_sorted: get_named(vm, object, "sorted")? == Value::TRUE,
        })
    }
}

pub fn inspect(vm: &mut Vm, value: Value, options: Options) -> Result<String> {
    let (ancestors, circular) = (Vec::new(), Vec::new());
    Inspector {
        vm,
        options,
        ancestors,
        circular,
        indentation: 0,
        latest_depth: 0,
        written: Written::default(),
    }
    .value(value)
}

pub fn number_text(number: f64) -> String {
    if number == 0.0 && number.is_sign_negative() { "-0".to_owned() } else { number_to_string(number) }
}

struct Inspector<'a> {
    vm: &'a mut Vm,
    options: Options,
    /// The objects that are being shown, outermost first.
    ancestors: Vec<Value>,
    /// The objects that were met inside themselves, in the order of their labels.
    circular: Vec<Value>,
    indentation: usize,
    /// How deep the object lies whose contents were begun last.
    latest_depth: usize,
    written: Written,
}

/// How much text has been made so far. Its pieces lie in the frames of the recursion.
#[derive(Default)]
struct Written {
    bytes: usize,
    loan: Loan,
}

impl Inspector<'_> {
    fn value(&mut self, value: Value) -> Result<String> {
        self.vm.poll()?;
        match self.vm.view(value) {
            View::Object => self.object(value),
            View::String => self.string(value),
            View::Number(number) => Ok(number_text(number)),
            View::BigInt => Ok(self.vm.to_text(value)? + "n"),
            _ => Ok(self.vm.display(value)),
        }
    }

    fn inner_value(&mut self, value: Value) -> Result<String> {
        let before = self.written.bytes;
        self.indentation += 2;
        let text = self.value(value)?;
        self.indentation -= 2;
        self.written.bytes = before + text.len();
        self.vm.lend(&mut self.written.loan, self.written.bytes)?;
        Ok(text)
    }

    fn string(&mut self, string: Value) -> Result<String> {
        let flat = self.vm.flatten(string)?;
        let units = self.vm.units(flat);
        let (shown, rest) = units.split_at(units.len().min(LONGEST_STRING));
        let text = if shown.len() > 16 && shown.len() + self.indentation + 4 > self.options.line_width {
            let lines: Vec<String> =
                shown.split_inclusive(|&unit| unit == u16::from(b'\n')).map(quote).collect();
            indent(&lines.join(" +\n"), self.indentation + 2)
        } else {
            quote(shown)
        };
        Ok(if rest.is_empty() {
            text
        } else {
            format!("{text}... {}", counted(rest.len(), "more character"))
        })
    }

    /// A proxy is shown as its target, so that no trap runs.
    fn object(&mut self, shown: Value) -> Result<String> {
        self.vm.root(shown);
        let object = match self.vm.behind_proxies(shown) {
            Value::NULL => return Ok("<Revoked Proxy>".to_owned()),
            object => self.vm.root(object),
        };
        if let Some(parts) = self.vm.proxy_parts(shown).filter(|_| self.options.shows_proxies) {
            return self.proxy(shown, parts);
        }
        if let Some(text) = self.customized(object, shown)? {
            return Ok(text);
        }
        if self.ancestors.contains(&object) {
            if !self.circular.contains(&object) {
                self.circular.push(object);
            }
            return Ok(format!("[Circular *{}]", self.label(object).unwrap_or_default()));
        }
        let Heading { kind, mut base, opening, name, keys } = self.heading(object)?;
        let closing = if kind.is_list() { ']' } else { '}' };
        if keys.is_empty() && kind.is_empty(self.vm, object) {
            return Ok(if base.is_empty() { format!("{opening}{closing}") } else { base });
        }
        let depth = self.ancestors.len();
        if depth as f64 > self.options.depth {
            return Ok(name);
        }

        self.ancestors.push(object);
        self.latest_depth = depth;
        let entries = self.deeper(|inspector| inspector.entries(object, kind, &keys))?;
        self.ancestors.pop();

        if let Some(label) = self.label(object) {
            base = format!("<ref *{label}> {base}").trim_end().to_owned();
        }
        let mut block = Block { base, opening, closing, entries };
        let in_columns = self.options.is_compact
            && kind.is_list()
            && block.entries.len() > 6
            && self.set_in_columns(&mut block, object)?;
        // Only the innermost three levels may share a line.
        let is_shallow = self.options.is_compact && self.latest_depth < depth + 3;
        Ok(block.render(self.indentation, self.options.line_width, is_shallow && !in_columns))
    }

    fn proxy(&mut self, proxy: Value, parts: [Value; 2]) -> Result<String> {
        if self.ancestors.len() as f64 > self.options.depth {
            return Ok("Proxy [Array]".to_owned());
        }
        self.vm.roots.extend(parts);
        self.ancestors.push(proxy);
        let entries =
            self.deeper(|inspector| parts.into_iter().map(|part| inspector.inner_value(part)).collect())?;
        self.ancestors.pop();
        let block = Block { base: String::new(), opening: "Proxy [".to_owned(), closing: ']', entries };
        Ok(block.render(self.indentation, self.options.line_width, true))
    }

    /// Runs `step` under the guard against overflowing the host's stack.
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Inspector) -> Result<T>) -> Result<T> {
        let Inspector { vm, options, ancestors, circular, indentation, latest_depth, written } = self;
        vm.nested_heavily(|vm| {
            let mut inner = Inspector {
                vm,
                options: *options,
                ancestors: std::mem::take(ancestors),
                circular: std::mem::take(circular),
                indentation: *indentation,
                latest_depth: *latest_depth,
                written: std::mem::take(written),
            };
            let outcome = step(&mut inner);
            (*ancestors, *circular, *latest_depth) = (inner.ancestors, inner.circular, inner.latest_depth);
            *written = inner.written;
            outcome
        })
    }

    fn entries(&mut self, object: Value, kind: Kind, keys: &[Key]) -> Result<Vec<String>> {
        let mut entries = self.contents(object, kind)?;
        let mut size = entries.iter().map(|entry| entry.len() as u64).sum();
        for &key in keys {
            let entry = self.property(object, key)?;
            size += entry.len() as u64;
            check_string_length(self.vm, size)?;
            entries.push(entry);
        }
        check_string_length(self.vm, size)?;
        if self.options.is_sorted {
            let first = if kind.is_list() { entries.len() - keys.len() } else { 0 };
            entries[first..].sort();
        }
        Ok(entries)
    }

    fn label(&self, object: Value) -> Option<usize> {
        self.circular.iter().position(|&circular| circular == object).map(|position| position + 1)
    }

    fn set_in_columns(&mut self, block: &mut Block, list: Value) -> Result<bool> {
        let mut all_numbers = true;
        for index in 0..block.entries.len() as u32 {
            let slot = self.vm.own_property(list, Key::Index(index))?.map(|property| property.slot);
            all_numbers &= matches!(slot, Some(Slot::Data(element)) if self.vm.is_number(element) || self.vm.is_bigint(element));
        }
        let count = block.entries.len() - usize::from(block.entries.len() > self.options.most_items);
        Ok(block.set_in_columns(count, self.options.line_width.saturating_sub(self.indentation), all_numbers))
    }

    /// What the object's `Symbol.for("nodejs.util.inspect.custom")` method makes of it.
    fn customized(&mut self, object: Value, receiver: Value) -> Result<Option<String>> {
        let vm = &mut *self.vm;
        let name = vm.intern("nodejs.util.inspect.custom")?;
        let key = Key::Name(registered(vm, name)?);
        let method = vm.get(object, key)?;
        if !vm.is_callable(method) {
            return Ok(None);
        }
        let constructor = vm.get(object, vm.names.constructor)?;
        if vm.is_receiver(constructor) && vm.get(constructor, vm.names.prototype)? == object {
            return Ok(None);
        }
        let depth = vm.number(self.options.depth - self.ancestors.len() as f64)?;
        let options = record(vm, &[("depth", depth)])?;
        match vm.call(method, receiver, &[depth, options, vm.hidden("$inspect")])? {
            shown if shown == receiver => Ok(None),
            shown if vm.is_string(shown) => Ok(Some(indent(&vm.to_text(shown)?, self.indentation))),
            shown => self.deeper(|inspector| inspector.value(shown)).map(Some),
        }
    }

    fn property(&mut self, object: Value, key: Key) -> Result<String> {
        let property = match self.vm.own_property(object, key)? {
            Some(property) => property,
            None => Property { slot: Slot::Data(self.vm.get(object, key)?), attributes: Attributes::ALL },
        };
        let name = self.vm.key_value(key)?;
        let name = if self.vm.is_symbol(name) {
            format!("[{}]", self.vm.display(name))
        } else {
            let (units, text) = (self.vm.to_units(name)?, self.vm.text(name));
            let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            match text.bytes().next() {
                _ if text == "__proto__" => "['__proto__']".to_owned(),
                _ if !property.attributes.contains(Attributes::ENUMERABLE) => {
                    format!("[{}]", escape(&units, '\''))
                }
                Some(first) if is_word && !first.is_ascii_digit() => text,
                _ => quote(&units),
            }
        };
        Ok(format!("{name}: {}", self.slot(property.slot)?))
    }

    fn slot(&mut self, slot: Slot) -> Result<String> {
        let text = match slot {
            Slot::Data(value) => return self.inner_value(value),
            Slot::Accessor { getter: Value::UNDEFINED, setter: Value::UNDEFINED } => "undefined",
            Slot::Accessor { setter: Value::UNDEFINED, .. } => "[Getter]",
            Slot::Accessor { getter: Value::UNDEFINED, .. } => "[Setter]",
            Slot::Accessor { .. } => "[Getter/Setter]",
        };
        Ok(text.to_owned())
    }
}

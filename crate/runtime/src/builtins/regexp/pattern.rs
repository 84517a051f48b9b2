//! Making regular expressions. All that have the same source and flags share one compiled pattern.

use crate::{Attributes, HostData, InstanceType, Key, Parts, Result, Value, Vm};
use bailout_heap::layout::{WORD, object};
use bailout_heap::{FieldType, Root};
use bailout_regexp::{Flags, Regexp};
use rustc_hash::FxHashMap;

/// Where a regular expression that has its first shape keeps `lastIndex`.
pub const LAST_INDEX: u32 = object::INTERNAL + WORD;

/// Past this many bytes of patterns, the cache starts afresh.
const CACHE_CAPACITY: usize = 8 << 20;

/// The host data of a regular expression. It never changes.
pub struct Pattern {
    pub(super) regexp: Regexp,
    /// Internalized.
    pub(super) source: Value,
    /// The named groups, each with its number.
    pub(super) names: Vec<(Key, usize)>,
    size: usize,
}

impl Pattern {
    #[inline]
    pub fn flags(&self) -> Flags {
        self.regexp.flags()
    }

    /// As a literal: `/a+/g`.
    pub fn text(&self, vm: &Vm) -> String {
        format!("/{}/{}", String::from_utf16_lossy(&escaped(vm.units(self.source))), self.flags())
    }
}

impl HostData for Pattern {
    fn parts(&self, parts: &mut dyn Parts) {
        parts.value("OriginalSource", self.source);
        parts.text("OriginalFlags", &self.flags().to_string());
    }

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.source);
        self.names.iter().for_each(|(name, _)| visit(name.name()));
    }

    fn size(&self) -> usize {
        self.size
    }
}

/// The handles of patterns, by their internalized source and flags.
#[derive(Default)]
struct Cache {
    patterns: FxHashMap<(Value, Value), Value>,
    bytes: usize,
}

impl HostData for Cache {
    fn parts(&self, _parts: &mut dyn Parts) {}

    fn trace(&self, visit: &mut dyn FnMut(Value)) {
        self.patterns
            .iter()
            .flat_map(|(&(source, flags), &pattern)| [source, flags, pattern])
            .for_each(visit);
    }
}

pub fn install(vm: &mut Vm) -> Result<()> {
    vm.realm.regexp_cache = vm.make(|heap| heap.new_host_data(Box::<Cache>::default()))?;
    let first = allocate(vm, vm.realm.regexp_prototype, Value::UNDEFINED)?;
    vm.define_value(first, vm.names.last_index, Value::UNDEFINED, Attributes::WRITABLE)?;
    // The built-ins store there without a look at the field's type.
    vm.realm.regexp_shape = vm.make(|heap| heap.generalize(heap.shape_of(first), FieldType::ANY))?;
    Ok(())
}

/// What a literal makes, or `new RegExp` of anything but a regular expression.
pub fn new_regexp(vm: &mut Vm, source: Value, flags: Value) -> Result<Value> {
    let pattern = compile(vm, source, flags)?;
    with_pattern(vm, pattern)
}

/// `pattern` is the handle of a [`Pattern`].
pub fn with_pattern(vm: &mut Vm, pattern: Value) -> Result<Value> {
    let regexp = vm.new_object_of_shape(vm.realm.regexp_shape)?;
    vm.heap.set_field(regexp, object::INTERNAL, pattern);
    vm.heap.set_field(regexp, LAST_INDEX, Value::smi(0));
    Ok(regexp)
}

/// A regular expression that still lacks its `lastIndex`.
pub fn allocate(vm: &mut Vm, prototype: Value, pattern: Value) -> Result<Value> {
    let shape = vm.root_shape(Root::new(InstanceType::Host, prototype, 1))?;
    let regexp = vm.new_object_of_shape(shape)?;
    vm.heap.set_field(regexp, object::INTERNAL, pattern);
    Ok(regexp)
}

pub fn recompile(vm: &mut Vm, regexp: Value, source: Value, flags: Value) -> Result<()> {
    let pattern = compile(vm, source, flags)?;
    vm.heap.set_field(regexp, object::INTERNAL, pattern);
    Ok(())
}

/// Gives the handle of a [`Pattern`].
pub fn compile(vm: &mut Vm, source: Value, flags: Value) -> Result<Value> {
    let key = (internalized_or_empty(vm, source)?, internalized_or_empty(vm, flags)?);
    if let Some(&known) = cache(vm).patterns.get(&key) {
        return Ok(vm.root(known));
    }
    let pattern = new_pattern(vm, key.0, key.1)?;
    let size = pattern.size;
    let handle = vm.make(|heap| heap.new_host_data(Box::new(pattern)))?;
    let cache = cache(vm);
    if cache.bytes > CACHE_CAPACITY {
        *cache = Cache::default();
    }
    cache.bytes += size;
    cache.patterns.insert(key, handle);
    Ok(handle)
}

fn new_pattern(vm: &mut Vm, source: Value, letters: Value) -> Result<Pattern> {
    let Some(flags) = Flags::parse(&vm.display(letters)) else {
        let shown = vm.display(letters);
        return Err(vm.syntax_error(format!("Invalid flags supplied to RegExp constructor '{shown}'")));
    };
    // A short pattern can take a while to compile, even one that fails.
    vm.poll_now()?;
    let regexp = Regexp::new(vm.units(source), flags);
    let regexp = regexp.map_err(|error| vm.syntax_error(error.message(vm.units(source), flags)))?;
    let names =
        regexp.group_names().map(|(name, group)| Ok((vm.key(name)?, group))).collect::<Result<_>>()?;
    let size = regexp.size() + 2 * vm.string_length(source) as usize + 128;
    Ok(Pattern { regexp, source, names, size })
}

fn cache(vm: &mut Vm) -> &mut Cache {
    vm.heap.host_data_mut(vm.realm.regexp_cache).expect("the cache was made with the realm")
}

fn internalized_or_empty(vm: &mut Vm, value: Value) -> Result<Value> {
    if value.is_undefined() {
        return vm.intern("");
    }
    let string = vm.to_string(value)?;
    vm.internalize(string)
}

/// A source that can stand between slashes on one line.
pub fn escaped(source: &[u16]) -> Vec<u16> {
    if source.is_empty() {
        return "(?:)".encode_utf16().collect();
    }
    let (mut text, mut in_class, mut is_escaped) = (Vec::new(), false, false);
    for &unit in source {
        let character = char::from_u32(unit.into()).unwrap_or_default();
        let escape = match character {
            '\n' => "\\n",
            '\r' => "\\r",
            '\u{2028}' => "\\u2028",
            '\u{2029}' => "\\u2029",
            '/' if !in_class => "\\/",
            _ => "",
        };
        match escape {
            "" => text.push(unit),
            _ => text.extend(escape.encode_utf16().skip(is_escaped.into())),
        }
        if !is_escaped && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        is_escaped = !is_escaped && character == '\\';
    }
    text
}

//! Steps that the specification repeats in many built-ins.

use super::number_text::integer_units;
use crate::natives::Role;
use crate::{Abrupt, Arguments, Attributes, ErrorKind, Key, MAX_STRING_LENGTH, Result, Stop, Value, Vm};
use bailout_bytecode::TypeName;
use bailout_heap::Loan;
use bailout_heap::address_space::HEAP;

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The path of the running built-in, such as `Map.prototype.get`.
pub fn path_of(vm: &mut Vm, call: &Arguments) -> &'static str {
    vm.builtin_of(call.callee).map_or("function", |builtin| builtin.path)
}

/// Whether converting the arguments to numbers runs no JavaScript and cannot fail.
#[inline]
pub fn on_numbers(vm: &Vm, call: &Arguments) -> bool {
    call.values
        .iter()
        .all(|&value| vm.is_number(value) || vm.instance_type(value) == crate::InstanceType::Oddball)
}

pub fn not_callable(vm: &mut Vm, value: Value) -> Abrupt {
    vm.type_error(format!("{} is not a function", vm.display(value)))
}

/// Node's error for an argument of the wrong type. `expected` is like "of type function".
pub fn invalid_argument(vm: &mut Vm, name: &str, expected: &str, value: Value) -> Abrupt {
    let received = match vm.type_of(value) {
        _ if value.is_nullish() => vm.display(value),
        TypeName::Function => format!("function {}", vm.function_name(value)),
        TypeName::Object => format!("an instance of {}", vm.constructor_name(value).unwrap_or_default()),
        TypeName::String => format!("type string ('{}')", vm.display(value)),
        primitive => format!("type {primitive} ({})", vm.display(value)),
    };
    let message = format!("The \"{name}\" argument must be {expected}. Received {received}");
    throw_with_code(vm, ErrorKind::Type, "ERR_INVALID_ARG_TYPE", &message)
}

/// Throws an error that has one of Node's codes.
pub fn throw_with_code(vm: &mut Vm, kind: ErrorKind, code: &str, message: &str) -> Abrupt {
    let mut make = || {
        let (message, code) = (vm.new_string(message)?, vm.intern(code)?);
        let error = vm.new_error(vm.realm.error_prototype(kind), Some(message))?;
        define_named(vm, error, "code", code, Attributes::ALL).map(|()| error)
    };
    make().map_or_else(|abrupt| abrupt, |error| vm.throw(error))
}

pub fn incompatible_receiver(vm: &mut Vm, call: &Arguments) -> Abrupt {
    let path = path_of(vm, call);
    let is_getter = vm.builtin_of(call.callee).is_some_and(|builtin| builtin.role == Role::Getter);
    let (prefix, shown) = (if is_getter { "get " } else { "" }, vm.display(call.this));
    vm.type_error(format!("Method {prefix}{path} called on incompatible receiver {shown}"))
}

pub fn require_new(vm: &mut Vm, call: &Arguments) -> Result<()> {
    if call.new_target.is_undefined() {
        let path = path_of(vm, call);
        return Err(vm.type_error(format!("Constructor {path} requires 'new'")));
    }
    Ok(())
}

#[inline]
pub fn require_receiver(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if call.this.is_nullish() {
        let path = path_of(vm, call);
        return Err(vm.type_error(format!("{path} called on null or undefined")));
    }
    Ok(call.this)
}

/// The primitive that `this` is or wraps, for the methods of `Number`, `String` and their kin.
pub fn this_primitive(vm: &mut Vm, call: &Arguments, is_right: fn(&Vm, Value) -> bool) -> Result<Value> {
    let primitive = vm.wrapped_value(call.this).unwrap_or(call.this);
    if is_right(vm, primitive) {
        return Ok(primitive);
    }
    let path = path_of(vm, call);
    let class = path.split('.').next().unwrap_or_default();
    Err(vm.type_error(format!("{path} requires that 'this' be a {class}")))
}

/// The primitive in a call, and an object around it after `new`.
pub fn wrap_if_new(vm: &mut Vm, call: &Arguments, primitive: Value, prototype: Value) -> Result<Value> {
    if call.new_target.is_undefined() {
        return Ok(primitive);
    }
    let prototype = vm.prototype_for(call.new_target, prototype)?;
    vm.new_wrapper(prototype, primitive)
}

pub fn get_named(vm: &mut Vm, object: Value, name: &str) -> Result<Value> {
    let key = vm.key(name)?;
    vm.get(object, key)
}

pub fn define_named(
    vm: &mut Vm,
    object: Value,
    name: &str,
    value: Value,
    attributes: Attributes,
) -> Result<()> {
    let key = vm.key(name)?;
    vm.define_value(object, key, value, attributes)
}

/// Makes `key` a second name of a method.
pub fn alias(vm: &mut Vm, holder: Value, key: Key, method: &str) -> Result<()> {
    let method = get_named(vm, holder, method)?;
    vm.define_value(holder, key, method, Attributes::HIDDEN)
}

pub fn define_tag(vm: &mut Vm, holder: Value, tag: &str) -> Result<()> {
    let tag = vm.intern(tag)?;
    vm.define_value(holder, vm.names.to_string_tag, tag, Attributes::CONFIGURABLE)
}

/// Makes a global object that only holds functions, such as `Math`.
pub fn install_namespace(vm: &mut Vm, name: &str, functions: &[crate::Builtin]) -> Result<Value> {
    let namespace = vm.new_namespace()?;
    vm.install(namespace, functions)?;
    define_tag(vm, namespace, name)?;
    define_named(vm, vm.realm.global, name, namespace, Attributes::HIDDEN)?;
    Ok(namespace)
}

/// A function-valued property, or `None` where it is null or undefined.
pub fn get_method(vm: &mut Vm, value: Value, key: Key) -> Result<Option<Value>> {
    match vm.get(value, key)? {
        method if method.is_nullish() => Ok(None),
        method if vm.is_callable(method) => Ok(Some(method)),
        method => Err(not_callable(vm, method)),
    }
}

pub fn invoke(vm: &mut Vm, receiver: Value, name: &str, arguments: &[Value]) -> Result<Value> {
    let method = get_named(vm, receiver, name)?;
    if !vm.is_callable(method) {
        return Err(not_callable(vm, method));
    }
    vm.call(method, receiver, arguments)
}

/// The constructor for objects that are derived from this one.
pub fn species_constructor(vm: &mut Vm, object: Value, default: Value) -> Result<Value> {
    let constructor = vm.get(object, vm.names.constructor)?;
    if constructor.is_undefined() {
        return Ok(default);
    }
    if !vm.is_receiver(constructor) {
        return Err(vm.type_error("The .constructor property is not an object"));
    }
    let species = vm.get(constructor, vm.names.species)?;
    if species.is_nullish() { Ok(default) } else { checked_species(vm, species) }
}

pub fn checked_species(vm: &mut Vm, species: Value) -> Result<Value> {
    if !vm.is_constructor(species) {
        return Err(vm.type_error("object.constructor[Symbol.species] is not a constructor"));
    }
    Ok(species)
}

/// A position in `0..=length` that counts from the end if it is negative, as `slice` takes it.
#[inline]
pub fn relative_index(vm: &mut Vm, value: Value, length: u64, default: u64) -> Result<u64> {
    if value.is_undefined() {
        return Ok(default);
    }
    let index = vm.to_integer(value)?;
    Ok(if index < 0.0 { length.saturating_sub(-index as u64) } else { length.min(index as u64) })
}

/// From a start and an end as `slice` takes them. The range never runs backward.
pub fn relative_range(vm: &mut Vm, start: Value, end: Value, length: u64) -> Result<std::ops::Range<u64>> {
    let start = relative_index(vm, start, length, 0)?;
    Ok(start..relative_index(vm, end, length, length)?.max(start))
}

/// The position of an existing element as `at` takes it.
pub fn element_index(index: f64, length: u64) -> Option<u64> {
    let index = if index < 0.0 { index + length as f64 } else { index };
    (0.0..length as f64).contains(&index).then_some(index as u64)
}

/// A size or an offset in a buffer. Anything else is a RangeError that starts with `complaint`.
pub fn to_index(vm: &mut Vm, value: Value, complaint: &str) -> Result<u64> {
    let index = vm.to_integer(value)?;
    if !(0.0..=MAX_SAFE_INTEGER as f64).contains(&index) {
        return Err(vm.range_error(complaint.replace("{}", &vm.display(value))));
    }
    Ok(index as u64)
}

/// An index as a result: -1 for none.
pub fn found_at(vm: &mut Vm, index: Option<u64>) -> Result<Value> {
    vm.number(index.map_or(-1.0, |index| index as f64))
}

pub fn or_undefined(element: Value) -> Value {
    if element == Value::HOLE { Value::UNDEFINED } else { element }
}

/// No string with more code units would fit in the heap.
pub const ROOM_FOR_UNITS: u64 = (HEAP.end - HEAP.start) as u64 / 2;

/// Fails before the host is asked for the memory of a string that could never exist.
#[inline]
pub fn check_string_length(vm: &mut Vm, length: u64) -> Result<()> {
    match length {
        ..=ROOM_FOR_UNITS => Ok(()),
        _ if length > MAX_STRING_LENGTH.into() => Err(vm.range_error("Invalid string length")),
        _ => Err(vm.stop(Stop::Memory)),
    }
}

/// A string in the making, which cannot outgrow the longest one.
#[derive(Default)]
pub struct StringBuilder {
    pub units: Vec<u16>,
    loan: Loan,
}

impl StringBuilder {
    pub fn push_text(&mut self, text: &str) {
        if text.is_ascii() {
            self.units.extend(text.bytes().map(u16::from));
        } else {
            self.units.extend(text.encode_utf16());
        }
    }

    #[inline(always)]
    pub fn push_ascii(&mut self, byte: u8) {
        self.units.push(byte.into());
    }

    #[inline]
    pub fn push_string(&mut self, vm: &mut Vm, string: Value) -> Result<()> {
        self.push_part(vm, string, 0..vm.string_length(string) as usize)
    }

    pub fn push_part(&mut self, vm: &mut Vm, string: Value, part: std::ops::Range<usize>) -> Result<()> {
        self.make_room(vm, part.len() as u64)?;
        let flat = vm.flatten(string)?;
        self.units.extend_from_slice(&vm.units(flat)[part]);
        Ok(())
    }

    /// Converts the value to a string; a number gets there without touching the heap.
    pub fn push_value(&mut self, vm: &mut Vm, value: Value) -> Result<()> {
        match (value.as_smi(), vm.as_number(value)) {
            (Some(integer), _) => self.units.extend_from_slice(integer_units(integer.into(), &mut [0; _])),
            (None, Some(number)) => self.push_text(ryu_js::Buffer::new().format(number)),
            (None, None) => {
                let string = vm.to_string(value)?;
                return self.push_string(vm, string);
            }
        }
        self.make_room(vm, 0)
    }

    /// Fails unless what it holds, and this many more code units, are within the limits.
    #[inline]
    pub fn make_room(&mut self, vm: &mut Vm, more: u64) -> Result<()> {
        let length = more.saturating_add(self.units.len() as u64);
        check_string_length(vm, length)?;
        vm.lend(&mut self.loan, length as usize * size_of::<u16>())
    }

    pub fn finish(self, vm: &mut Vm) -> Result<Value> {
        vm.new_string_from_units(&self.units)
    }
}

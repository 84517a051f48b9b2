//! `Symbol`.

use super::support::{define_named, define_tag, this_primitive};
use crate::{Arguments, Attributes, Builtin, Key, Result, Slot, Value, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::native("Symbol.for", 1, |vm, call| {
        let name = vm.to_string(call.get(0))?;
        registered(vm, name)
    }),
    Builtin::native("Symbol.keyFor", 1, key_for),
];

const METHODS: &[Builtin] = &[
    Builtin::native("Symbol.prototype.toString", 0, |vm, call| {
        let symbol = this_symbol(vm, call)?;
        descriptive_string(vm, symbol)
    }),
    Builtin::native("Symbol.prototype.valueOf", 0, this_symbol),
    Builtin::getter("Symbol.prototype.description", |vm, call| {
        this_symbol(vm, call).map(|symbol| vm.symbol_description(symbol))
    }),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.realm.symbol_prototype;
    let constructor = vm.install_constructor(Builtin::constructor("Symbol", 0, construct), prototype)?;
    vm.install(constructor, FUNCTIONS)?;
    for (name, symbol) in vm.well_known_symbols() {
        define_named(vm, constructor, name, symbol, Attributes::NONE)?;
    }
    vm.install(prototype, METHODS)?;
    define_tag(vm, prototype, "Symbol")?;
    let to_primitive = vm.new_builtin(Builtin::native("Symbol.prototype.@@toPrimitive", 1, this_symbol))?;
    vm.define_value(prototype, vm.names.to_primitive, to_primitive, Attributes::CONFIGURABLE)?;
    let registry = vm.new_object_with_prototype(Value::NULL)?;
    vm.define_hidden("$symbolRegistry", registry)
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if !call.new_target.is_undefined() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = if call.get(0).is_undefined() { Value::UNDEFINED } else { vm.to_string(call.get(0))? };
    vm.new_symbol(description)
}

fn this_symbol(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    this_primitive(vm, call, Vm::is_symbol)
}

/// `Symbol.for(name)`.
pub fn registered(vm: &mut Vm, name: Value) -> Result<Value> {
    let key = vm.to_key(name)?;
    if let Some(symbol) = look_up(vm, key)? {
        return Ok(symbol);
    }
    let symbol = vm.new_symbol(name)?;
    vm.define_value(vm.hidden("$symbolRegistry"), key, symbol, Attributes::ALL)?;
    Ok(symbol)
}

/// A registered symbol could be asked for again at any time.
pub fn can_be_held_weakly(vm: &mut Vm, value: Value) -> Result<bool> {
    Ok(vm.is_receiver(value) || (vm.is_symbol(value) && !is_registered(vm, value)?))
}

fn is_registered(vm: &mut Vm, symbol: Value) -> Result<bool> {
    let key = vm.to_key(vm.symbol_description(symbol))?;
    Ok(look_up(vm, key)? == Some(symbol))
}

fn look_up(vm: &mut Vm, key: Key) -> Result<Option<Value>> {
    Ok(match vm.own_property(vm.hidden("$symbolRegistry"), key)?.map(|property| property.slot) {
        Some(Slot::Data(symbol)) => Some(symbol),
        _ => None,
    })
}

fn key_for(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let symbol = call.get(0);
    if !vm.is_symbol(symbol) {
        return Err(vm.type_error(format!("{} is not a symbol", vm.display(symbol))));
    }
    Ok(if is_registered(vm, symbol)? { vm.symbol_description(symbol) } else { Value::UNDEFINED })
}

/// As `String(value)` converts: a symbol is described rather than refused.
pub fn descriptive_string(vm: &mut Vm, value: Value) -> Result<Value> {
    if vm.is_symbol(value) { vm.new_string(&vm.display(value)) } else { vm.to_string(value) }
}

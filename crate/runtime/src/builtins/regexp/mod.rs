//! `RegExp`. The matching itself is done by `bailout-regexp`.

mod exec;
mod legacy;
mod pattern;
mod protocols;
mod replace;

pub use pattern::{Pattern, new_regexp};
pub use replace::{Found, Replacer};

use super::support::{StringBuilder, incompatible_receiver};
use crate::ledger::price;
use crate::speculation::Expect;
use crate::{Arguments, Attributes, Builtin, Result, Value, Vm};
use bailout_regexp::Flags;

const METHODS: &[Builtin] = &[
    Builtin::native("RegExp.prototype.exec", 1, |vm, call| {
        let regexp = this_regexp(vm, call)?;
        let string = vm.to_string(call.get(0))?;
        exec::builtin_exec(vm, regexp, string)
    }),
    Builtin::getter("RegExp.prototype.dotAll", |vm, call| has_flag(vm, call, Flags::DOT_ALL)),
    Builtin::getter("RegExp.prototype.flags", flags),
    Builtin::getter("RegExp.prototype.global", |vm, call| has_flag(vm, call, Flags::GLOBAL)),
    Builtin::getter("RegExp.prototype.hasIndices", |vm, call| has_flag(vm, call, Flags::HAS_INDICES)),
    Builtin::getter("RegExp.prototype.ignoreCase", |vm, call| has_flag(vm, call, Flags::IGNORE_CASE)),
    Builtin::getter("RegExp.prototype.multiline", |vm, call| has_flag(vm, call, Flags::MULTILINE)),
    Builtin::getter("RegExp.prototype.source", source),
    Builtin::getter("RegExp.prototype.sticky", |vm, call| has_flag(vm, call, Flags::STICKY)),
    Builtin::getter("RegExp.prototype.unicode", |vm, call| has_flag(vm, call, Flags::UNICODE)),
    Builtin::native("RegExp.prototype.compile", 2, compile),
    Builtin::native("RegExp.prototype.toString", 0, to_string),
    Builtin::native("RegExp.prototype.test", 1, exec::test).expecting(&[Expect::Anything, Expect::String]),
    Builtin::getter("RegExp.prototype.unicodeSets", |vm, call| has_flag(vm, call, Flags::UNICODE_SETS)),
    Builtin::native("RegExp.prototype.@@match", 1, protocols::match_),
    Builtin::native("RegExp.prototype.@@matchAll", 1, protocols::match_all),
    Builtin::native("RegExp.prototype.@@replace", 2, replace::replace),
    Builtin::native("RegExp.prototype.@@search", 1, protocols::search),
    Builtin::native("RegExp.prototype.@@split", 2, protocols::split),
];

const FLAG_NAMES: [(Flags, &str); 8] = [
    (Flags::HAS_INDICES, "hasIndices"),
    (Flags::GLOBAL, "global"),
    (Flags::IGNORE_CASE, "ignoreCase"),
    (Flags::MULTILINE, "multiline"),
    (Flags::DOT_ALL, "dotAll"),
    (Flags::UNICODE, "unicode"),
    (Flags::UNICODE_SETS, "unicodeSets"),
    (Flags::STICKY, "sticky"),
];

pub fn install(vm: &mut Vm) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.object_prototype)?;
    let constructor = vm.install_constructor(Builtin::constructor("RegExp", 2, construct), prototype)?;
    vm.install(prototype, METHODS)?;
    legacy::install(vm, constructor)?;
    vm.install(constructor, &[Builtin::species("RegExp.@@species")])?;
    (vm.realm.regexp_prototype, vm.realm.regexp_constructor) = (prototype, constructor);
    pattern::install(vm)?;
    exec::install(vm)?;
    protocols::install(vm)
}

/// Whether a value has a truthy `Symbol.match`, or else is a regular expression.
#[inline]
pub fn is_regexp(vm: &mut Vm, value: Value) -> Result<bool> {
    if !vm.is_receiver(value) {
        return Ok(false);
    }
    Ok(match vm.get(value, vm.names.match_)? {
        Value::UNDEFINED => vm.host_data::<Pattern>(value).is_some(),
        matcher => vm.to_boolean(matcher),
    })
}

pub fn is_untouched_and_global(vm: &Vm, value: Value) -> bool {
    exec::flags_if_untouched(vm, value).is_some_and(|flags| flags.contains(Flags::GLOBAL))
}

fn construct(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    vm.spend(price::NEW_REGEXP);
    let (mut source, mut flags) = (call.get(0), call.get(1));
    let is_regexp = is_regexp(vm, source)?;
    let is_plain_call = call.new_target.is_undefined();
    if is_plain_call
        && is_regexp
        && flags.is_undefined()
        && vm.get(source, vm.names.constructor)? == call.callee
    {
        return Ok(source);
    }
    if let Some((own_source, own_flags)) = source_and_flags(vm, source)? {
        (source, flags) = (own_source, if flags.is_undefined() { own_flags } else { flags });
    } else if is_regexp {
        source = vm.get(call.get(0), vm.names.source)?;
        if flags.is_undefined() {
            flags = vm.get(call.get(0), vm.names.flags)?;
        }
    }
    let prototype = vm.prototype_for(call.new_target, vm.realm.regexp_prototype)?;
    if prototype == vm.realm.regexp_prototype {
        return new_regexp(vm, source, flags);
    }
    let pattern = pattern::compile(vm, source, flags)?;
    let regexp = pattern::allocate(vm, prototype, pattern)?;
    vm.define_value(regexp, vm.names.last_index, Value::smi(0), Attributes::WRITABLE).map(|()| regexp)
}

fn compile(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let regexp = this_regexp(vm, call)?;
    let (source, flags) = match source_and_flags(vm, call.get(0))? {
        Some(_) if !call.get(1).is_undefined() => {
            return Err(vm.type_error("Cannot supply flags when constructing one RegExp from another"));
        }
        own => own.unwrap_or((call.get(0), call.get(1))),
    };
    pattern::recompile(vm, regexp, source, flags)?;
    exec::set_last_index(vm, regexp, 0).map(|()| regexp)
}

fn source_and_flags(vm: &mut Vm, value: Value) -> Result<Option<(Value, Value)>> {
    let Some(pattern) = vm.host_data::<Pattern>(value) else { return Ok(None) };
    let (source, letters) = (pattern.source, pattern.flags().to_string());
    Ok(Some((vm.root(source), vm.new_string(&letters)?)))
}

fn source(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    match pattern_for_getter(vm, call, "source")?.map(|pattern| pattern.source) {
        Some(source) => vm.new_string_from_units(&pattern::escaped(vm.units(source))),
        None => vm.intern("(?:)"),
    }
}

fn has_flag(vm: &mut Vm, call: &Arguments, flag: Flags) -> Result<Value> {
    let name = FLAG_NAMES.iter().find(|(known, _)| *known == flag).map_or("", |(_, name)| name);
    let pattern = pattern_for_getter(vm, call, name)?;
    Ok(pattern.map_or(Value::UNDEFINED, |pattern| Value::boolean(pattern.flags().contains(flag))))
}

/// `None` for `RegExp.prototype` itself.
fn pattern_for_getter<'a>(vm: &'a mut Vm, call: &Arguments, name: &str) -> Result<Option<&'a Pattern>> {
    if vm.host_data::<Pattern>(call.this).is_none() && call.this != vm.realm.regexp_prototype {
        return Err(vm.type_error(format!("RegExp.prototype.{name} getter called on non-RegExp object")));
    }
    Ok(vm.host_data(call.this))
}

fn flags(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if let Some(flags) = exec::flags_if_untouched(vm, call.this) {
        return vm.new_string(&flags.to_string());
    }
    if !vm.is_receiver(call.this) {
        let shown = vm.display(call.this);
        return Err(vm.type_error(format!("RegExp.prototype.flags getter called on non-object {shown}")));
    }
    let mut flags = Flags::empty();
    for (flag, name) in FLAG_NAMES {
        let value = super::support::get_named(vm, call.this, name)?;
        flags.set(flag, vm.to_boolean(value));
    }
    vm.new_string(&flags.to_string())
}

fn to_string(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    let regexp = this_object(vm, call)?;
    let mut text = StringBuilder::default();
    for key in [vm.names.source, vm.names.flags] {
        text.push_text("/");
        let part = vm.get(regexp, key)?;
        text.push_value(vm, part)?;
    }
    text.finish(vm)
}

fn this_regexp(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if vm.host_data::<Pattern>(call.this).is_some() {
        Ok(call.this)
    } else {
        Err(incompatible_receiver(vm, call))
    }
}

#[inline]
fn this_object(vm: &mut Vm, call: &Arguments) -> Result<Value> {
    if vm.is_receiver(call.this) { Ok(call.this) } else { Err(incompatible_receiver(vm, call)) }
}

/// The receiver and the first argument as a string, with which most methods start.
#[inline]
fn regexp_and_string(vm: &mut Vm, call: &Arguments) -> Result<(Value, Value)> {
    let regexp = this_object(vm, call)?;
    let string = vm.to_string(call.get(0))?;
    Ok((regexp, vm.flatten(string)?))
}

//! The prototypes of generators, of async generators, and of the three kinds of resumable function.

use super::support::{define_tag, incompatible_receiver, path_of};
use crate::jobs::AsyncGenerator;
use crate::speculation::Inline;
use crate::{Arguments, Attributes, Builtin, InstanceType, Result, Value, Vm};
use bailout_bytecode::coroutine::{Mode, Resumable};
use bailout_heap::{Edge, FieldType};
use strum::VariantArray;

const GENERATOR: &[Builtin] = &[
    Builtin::native("[Generator].prototype.next", 1, |vm, call| resume(vm, call, Mode::Next))
        .inlined(Inline::GeneratorNext),
    Builtin::native("[Generator].prototype.return", 1, |vm, call| resume(vm, call, Mode::Return)),
    Builtin::native("[Generator].prototype.throw", 1, |vm, call| resume(vm, call, Mode::Throw)),
];

const ASYNC_GENERATOR: &[Builtin] = &[
    Builtin::native("[AsyncGenerator].prototype.next", 1, |vm, call| request(vm, call, Mode::Next)),
    Builtin::native("[AsyncGenerator].prototype.return", 1, |vm, call| request(vm, call, Mode::Return)),
    Builtin::native("[AsyncGenerator].prototype.throw", 1, |vm, call| request(vm, call, Mode::Throw)),
];

const ASYNC_ITERATOR: Builtin =
    Builtin::native("AsyncIterator.prototype.@@asyncIterator", 0, |_, call| Ok(call.this));

pub fn install(vm: &mut Vm) -> Result<()> {
    let async_iterator = vm.new_prototype(vm.realm.object_prototype)?;
    vm.install(async_iterator, &[ASYNC_ITERATOR])?;
    vm.realm.generator_prototype = vm.new_prototype(vm.realm.iterator_prototype)?;
    vm.realm.async_generator_prototype = vm.new_prototype(async_iterator)?;
    Resumable::VARIANTS.iter().try_for_each(|&kind| install_function_class(vm, kind))?;
    for (prototype, methods, tag) in [
        (vm.realm.generator_prototype, GENERATOR, "Generator"),
        (vm.realm.async_generator_prototype, ASYNC_GENERATOR, "AsyncGenerator"),
    ] {
        vm.install(prototype, methods)?;
        define_tag(vm, prototype, tag)?;
    }
    super::async_iterator::install(vm, async_iterator)?;
    create_result_shape(vm)
}

fn install_function_class(vm: &mut Vm, kind: Resumable) -> Result<()> {
    let prototype = vm.new_prototype(vm.realm.function_prototype)?;
    if kind != Resumable::Async {
        let of_generators = vm.generator_prototype(kind);
        vm.define_value(prototype, vm.names.prototype, of_generators, Attributes::CONFIGURABLE)?;
        vm.define_value(of_generators, vm.names.constructor, prototype, Attributes::CONFIGURABLE)?;
    }
    let constructor = vm.new_builtin(Builtin::constructor(kind.class_name(), 1, |vm, call| {
        let path = path_of(vm, call);
        let kind = Resumable::VARIANTS.iter().find(|kind| kind.class_name() == path);
        vm.construct_function(call, kind.map_or("function", |kind| kind.keywords()))
    }))?;
    vm.link_prototype(constructor, prototype, Attributes::NONE)?;
    vm.define_value(prototype, vm.names.constructor, constructor, Attributes::CONFIGURABLE)?;
    let parent = vm.get(vm.realm.function_prototype, vm.names.constructor)?;
    vm.set_prototype(constructor, parent)?;
    vm.realm.resumable_shapes[kind as usize] = vm.lazy_function_shape(prototype)?;
    define_tag(vm, prototype, kind.class_name())
}

/// Its fields take any value, so no generator's results change the shape of another's.
fn create_result_shape(vm: &mut Vm) -> Result<()> {
    let mut shape = vm.literal_shape(2)?;
    for key in [vm.names.value, vm.names.done] {
        shape =
            vm.make(|heap| heap.transition(shape, Edge::data(key.name(), Attributes::ALL), FieldType::ANY))?;
    }
    vm.realm.iterator_result_shape = shape;
    Ok(())
}

fn resume(vm: &mut Vm, call: &Arguments, mode: Mode) -> Result<Value> {
    match vm.internal_of(call.this, InstanceType::Generator) {
        Some(coroutine) => vm.resume_generator(coroutine, mode, call.get(0)),
        None => Err(incompatible_receiver(vm, call)),
    }
}

fn request(vm: &mut Vm, call: &Arguments, mode: Mode) -> Result<Value> {
    if vm.host_data::<AsyncGenerator>(call.this).is_some() {
        return vm.request(call.this, mode, call.get(0));
    }
    let (promise, failure) = (vm.new_promise()?, incompatible_receiver(vm, call));
    let settled = vm.attempt(Err(failure))?;
    vm.settle_promise(promise, settled).map(|()| promise)
}

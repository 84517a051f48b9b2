//! What an object really is, whatever its prototype and its tag say.

use crate::builtins::collection::Collection;
use crate::builtins::data_view::DataView;
use crate::builtins::date::Date;
use crate::builtins::regexp::Pattern;
use crate::jobs::AsyncGenerator;
use crate::{InstanceType, Value, Vm};
use bailout_bytecode::coroutine::Resumable;

pub fn kind_of(vm: &Vm, value: Value) -> &'static str {
    match vm.instance_type(value) {
        _ if vm.is_proxy(value) => "Proxy",
        InstanceType::Object => "Object",
        InstanceType::Arguments => "Arguments",
        InstanceType::Error => "Error",
        InstanceType::Wrapper => "Wrapper",
        InstanceType::Generator => "Generator",
        InstanceType::Promise => "Promise",
        InstanceType::ArrayBuffer => "ArrayBuffer",
        InstanceType::Array => "Array",
        InstanceType::TypedArray => "TypedArray",
        InstanceType::Function => vm.resumable_kind(value).map_or("Function", Resumable::class_name),
        _ if !vm.is_receiver(value) => "Primitive",
        _ if vm.host_data::<Date>(value).is_some() => "Date",
        _ if vm.host_data::<Pattern>(value).is_some() => "RegExp",
        _ if vm.host_data::<DataView>(value).is_some() => "DataView",
        _ if vm.host_data::<AsyncGenerator>(value).is_some() => "Generator",
        _ => vm.host_data::<Collection>(value).map_or("Other", |collection| collection.class.into()),
    }
}

//! What code relies on without a guard, and the lazy deopts that follow when it is thrown away.

use bailout_bytecode::Opcode;
use bailout_heap::Value;
use bailout_heap::layout::cell;
use bailout_runtime::speculation::{Assumption, Broker, GlobalState};
use bailout_runtime::{InstanceType, Site, Vm};

use super::prose::code;
use super::{names, shapes};
use crate::program::Program;
use crate::report::{Invalidation, LazyReason};

/// To follow "assumed that". `state` is that of a global variable when the code was compiled.
pub fn assumption(program: &Program, vm: &Vm, assumption: Assumption, state: Option<GlobalState>) -> String {
    match assumption {
        Assumption::Global { cell } => {
            let promise = match state {
                Some(GlobalState::Constant) => "keeps its value",
                Some(GlobalState::Smi) => "holds only small integers",
                Some(GlobalState::Number) => "holds only numbers",
                Some(GlobalState::Shape(_)) => "holds only objects of one shape",
                Some(GlobalState::Mutable) | None => "stays an ordinary variable",
            };
            format!("{} {promise}", vm.name_variable(vm.heap.field(cell, cell::NAME)))
        }
        Assumption::Property { holder, key } => {
            let (name, object) = (code(&vm.display(key)), object(vm, holder));
            match vm.heap.properties(holder).find(key) {
                Some(_) => format!("{name} of {object} stays as it is"),
                None => format!("{object} gets no property {name}"),
            }
        }
        Assumption::PrototypeOf { object: holder } => format!("{} keeps its prototype", object(vm, holder)),
        Assumption::Unchanged { object: holder } => {
            format!("no property of {} is added, deleted or replaced", object(vm, holder))
        }
        Assumption::FieldRepresentation { owner } => {
            format!("{} keeps holding the same kind of value", field(vm, owner))
        }
        Assumption::FieldClass { owner } => format!("{} holds only objects of one shape", field(vm, owner)),
        Assumption::ConstantField { owner } => {
            format!("{} keeps its first value in every object", field(vm, owner))
        }
        Assumption::StableShape { shape } => {
            format!("every object of {} keeps that shape", shapes::name(vm, shape))
        }
        Assumption::ElementsKind { site } => {
            format!("the arrays made at {} keep their kind of elements", names::place(program, vm, site))
        }
        Assumption::ArraySpecies => "no array has a `constructor` other than the built-in one".to_owned(),
        Assumption::NotDeprecated { shape } => {
            format!(
                "{} is not replaced, as it is when a field of small integers gets another kind of number",
                shapes::name(vm, shape)
            )
        }
        Assumption::NoElementsOnPrototypes => {
            "the prototypes of arrays, strings and objects have no elements".to_owned()
        }
        Assumption::FixedBuffers => "no ArrayBuffer is resized or detached".to_owned(),
        Assumption::ArrayIteration => "arrays iterate the built-in way".to_owned(),
        Assumption::NoProxies => "the program has made no `Proxy`".to_owned(),
    }
}

/// What code that names a shape or an object assumes, and the end of that.
pub fn death(vm: &Vm, dead: Value) -> (String, String) {
    let name = match vm.instance_type(dead) {
        InstanceType::Shape => shapes::name(vm, dead),
        InstanceType::Context => "the variables of a closure".to_owned(),
        _ => object(vm, dead),
    };
    (
        format!("the program goes on using {name}"),
        format!("the garbage collector found {name} no longer in use"),
    )
}

pub fn lazy_summary(reason: LazyReason) -> &'static str {
    match reason {
        LazyReason::BufferChanged => {
            "An ArrayBuffer was resized or detached during this call, and the code relied on typed arrays keeping their length."
        }
        LazyReason::GlobalChanged => "A top-level variable that the code relied on changed during this call.",
        LazyReason::PropertyChanged => "A property that the code relied on changed during this call.",
        LazyReason::PrototypeChanged => "A prototype that the code relied on changed during this call.",
        LazyReason::FieldChanged => "A field got a new kind of value during this call.",
        LazyReason::FieldTypeChanged => {
            "A field that had held only objects of one shape got something else during this call."
        }
        LazyReason::ConstantFieldChanged => {
            "A field that had never been changed was changed during this call."
        }
        LazyReason::ShapeChanged => "An object left a shape that the code relied on during this call.",
        LazyReason::AllocationSiteChanged => {
            "An array like those that the code makes got a new kind of element during this call."
        }
        LazyReason::WeakObjects => "Something that the code was made for is no longer in use.",
        LazyReason::OtherActivation => "A guard failed in a deeper call, which threw this code away.",
        LazyReason::Requested => "The program asked for this deopt.",
        LazyReason::Invalidated => "The code was thrown away during this call.",
    }
}

pub fn lazy_explanation(
    program: &Program,
    vm: &Vm,
    site: Site,
    change: &Invalidation,
    threw: bool,
) -> String {
    use Opcode::{Call, CallMethod, CallSpread, Construct, ConstructSpread};
    let opcode = vm.bytecode(site.function).instructions[site.offset as usize].opcode();
    let waiting = match opcode {
        Call | CallMethod | CallSpread | Construct | ConstructSpread => "The code was waiting in this call",
        _ => "The code takes this step by making a call, and was waiting in that",
    };
    let (relied, next) = change.assumption.as_ref().map_or_else(Default::default, |assumed| {
        let relied = format!("The compiler assumed, without a guard, that {assumed}. ");
        (relied, " If the function were compiled again, it would take the change into account.")
    });
    let line = change.range.map_or_else(String::new, |range| {
        let is_elsewhere =
            |&file: &u32| program.site_range(vm, site).is_some_and(|here| here.file != Some(file));
        let file = range.file.filter(is_elsewhere).map(|file| format!(" of {}", program.file_name(file)));
        format!(" on line {}{}", range.line, file.unwrap_or_default())
    });
    let ending = if threw { "threw" } else { "returned" };
    format!(
        "{relied}{waiting} when {}{line}. Code cannot deoptimize in the middle of a call, so it did when the call {ending}.{next}",
        change.text,
    )
}

fn field(vm: &Vm, owner: Value) -> String {
    let name = vm.heap.shape(owner).last_entry().map(|(key, _)| code(&vm.display(key)));
    format!("the field {} of {}", name.unwrap_or_default(), shapes::name(vm, owner))
}

fn object(vm: &Vm, object: Value) -> String {
    match vm.describe(object) {
        _ if vm.is_callable(object) => super::feedback::expected(vm, object),
        name if name.ends_with('}') => format!("the object {}", code(name.trim_start_matches("Object "))),
        name if object == vm.realm.global => name,
        name => code(&name),
    }
}

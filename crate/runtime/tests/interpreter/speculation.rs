//! What a tier is told: plans, the end of assumptions, and hot code.

use crate::Guest;
use bailout_bytecode::Intrinsic;
use bailout_runtime::speculation::{Assumption, Broker, GlobalState, Load};
use bailout_runtime::{Address, Frame, FunctionId, Site, Thresholds, Tier, Transfer, Value, Vm};
use std::cell::RefCell;
use std::rc::Rc;

/// A tier that compiles nothing, and notes what it hears.
#[derive(Default)]
struct Listener(RefCell<Vec<String>>);

impl Tier for Listener {
    fn run(&self, _: &mut Vm, _: Transfer) -> Transfer {
        unreachable!("there is no machine code")
    }

    fn initial_thresholds(&self, _: &Vm, _: FunctionId) -> Thresholds {
        Thresholds { calls: 100, iterations: 1000 }
    }

    fn function_is_hot(&self, vm: &mut Vm, function: FunctionId, _: Value) {
        self.0.borrow_mut().push(format!("hot after {} calls", vm.counters(function).calls));
    }

    fn loop_is_hot(&self, vm: &mut Vm, site: Site, _: Address) -> Option<Address> {
        self.0.borrow_mut().push(format!("hot at header {}", vm.counters(site.function).iterations));
        None
    }

    fn catches(&self, _: &mut Vm, _: Frame) -> bool {
        false
    }

    fn visit_frame(&self, _: &Vm, _: Frame, _: &mut dyn FnMut(Value)) {}

    fn visit_roots(&self, _: &mut dyn FnMut(Value)) {}

    fn sites(&self, _: &Vm, _: Frame) -> Vec<Site> {
        Vec::new()
    }

    fn keep_copies(&self, _: &mut Vm, _: Frame) -> bailout_runtime::Result<()> {
        Ok(())
    }

    fn calls_in(
        &self,
        _: &mut Vm,
        _: Frame,
    ) -> bailout_runtime::Result<Vec<bailout_runtime::CallInProgress>> {
        Ok(Vec::new())
    }

    fn assumption_ended(&self, _: &mut Vm, _: Assumption, change: &str) {
        self.0.borrow_mut().push(change.to_owned());
    }

    fn tiering_native(&self, _: &mut Vm, _: Intrinsic, _: Option<FunctionId>, _: Value) -> Value {
        Value::UNDEFINED
    }
}

fn heard(mut guest: Guest, assumptions: Vec<Assumption>, source: &str) -> Vec<String> {
    let listener = Rc::new(Listener::default());
    guest.vm.set_tier(listener.clone());
    assumptions.into_iter().for_each(|assumption| guest.vm.watch(assumption));
    guest.run(source);
    // One change may end several assumptions.
    let mut heard = listener.0.take();
    heard.dedup();
    heard
}

/// What is heard of the plan for `object.name` when `change` runs.
fn after_planning(name: &str, change: &str) -> (Load, Vec<String>) {
    let mut guest = Guest::after("class A { m() {} } class B extends A { x = 1; } var object = new B();");
    let (object, key) = (guest.global("object"), guest.vm.intern(name).unwrap());
    let plan = guest.vm.plan_load(guest.vm.shape_of(object), key).unwrap();
    (plan.action, heard(guest, plan.assumptions, change))
}

#[test]
fn tells_of_hot_functions_and_loops_once() {
    let source = "function f() {} for (let i = 0; i < 5000; i++) f();";
    assert_eq!(heard(Guest::new(), Vec::new(), source), ["hot after 100 calls", "hot at header 1001"]);
}

#[test]
fn a_method_is_a_constant_until_its_chain_changes() {
    for (change, words) in [
        ("A.prototype.m = 1", "`m` of `A.prototype` was reassigned"),
        ("delete A.prototype.m", "`m` of `A.prototype` was deleted"),
        ("A.prototype.other = 1", "`other` of `A.prototype` was added"),
        ("B.prototype.m = 1", "`m` of `B.prototype` was added"),
        ("Object.defineProperty(A.prototype, 'm', { get() {} })", "`m` of `A.prototype` was redefined"),
        ("Object.setPrototypeOf(B.prototype, null)", "the prototype of `B.prototype` was replaced"),
    ] {
        let (load, heard) = after_planning("m", change);
        assert!(matches!(load, Load::Constant(_)));
        assert_eq!(heard, [words]);
    }
    assert!(after_planning("m", "Object.prototype.m = 1").1.is_empty());
}

#[test]
fn a_field_is_reported_each_time_that_it_widens_in_place() {
    let heard = after_planning("x", "object.x = 1; object.x = 2; new B().x = 'text'; object.x = 0.5").1;
    assert!(heard.iter().all(|words| words.starts_with("the field `x` of shape #")));
    assert!(
        matches!(&heard[..], [first, second] if first.contains("was changed") && second.contains("no small integer"))
    );
}

#[test]
fn a_global_moves_down_its_states() {
    let mut guest = Guest::after("var g;");
    for (assignment, state) in [
        ("g = 1", GlobalState::Constant),
        ("g = 1", GlobalState::Constant),
        ("g = 2", GlobalState::Smi),
        ("g = 0.5", GlobalState::Number),
        ("g = 3", GlobalState::Number),
        ("g = null", GlobalState::Mutable),
    ] {
        guest.run(assignment);
        let name = guest.vm.intern("g").unwrap();
        assert_eq!(guest.vm.global(name).unwrap().state, state, "{assignment}");
    }
}

#[test]
fn the_protectors_end() {
    for (assumption, change) in [
        (Assumption::NoElementsOnPrototypes, "Object.prototype[3] = 1"),
        (Assumption::NoElementsOnPrototypes, "Array.prototype.push(1)"),
        (Assumption::NoElementsOnPrototypes, "Array.prototype.unshift(1)"),
        (Assumption::NoElementsOnPrototypes, "Object.setPrototypeOf(Array.prototype, {})"),
        (Assumption::ArraySpecies, "[].constructor = 1"),
        (Assumption::ArraySpecies, "delete Array[Symbol.species]"),
        (Assumption::ArrayIteration, "Array.prototype[Symbol.iterator] = null"),
        (Assumption::ArrayIteration, "Object.getPrototypeOf([].values()).next = null"),
        (Assumption::ArrayIteration, "Object.prototype.return = null"),
    ] {
        let guest = Guest::new();
        assert!(guest.vm.holds(assumption));
        assert_eq!(heard(guest, vec![assumption], change).len(), 1, "{change}");
    }
}

//! What the optimizer does differently once a guard has failed.

use bailout_bytecode::Opcode;
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_runtime::feedback::{AccessFeedback, CallTarget, Feedback, Seen};
use bailout_runtime::speculation::Broker;
use bailout_runtime::{Site, Vm};

use super::bets::{Bet, Role, Test, is_applied};
use crate::report::{Limit, Remedy};

const NUMBERS: Seen = Seen::SMI.union(Seen::HEAP_NUMBER).union(Seen::WIDE_RESULT);
const STRINGS: Seen = Seen::INTERNALIZED_STRING.union(Seen::OTHER_STRING);

/// A guard that really failed.
#[derive(Clone)]
pub struct Lesson {
    pub site: Site,
    pub bet: Bet,
    pub hoisted: bool,
    /// The guard is in a built-in that was inlined to loop over an array.
    pub in_array_loop: bool,
    /// Whether the value that failed a test for shapes had a shape at all.
    pub met_object: bool,
    /// What the failed code was compiled for.
    pub feedback: Option<Feedback>,
}

impl Lesson {
    /// Goes by how the site's feedback has changed since.
    pub fn remedy(&self, vm: &Vm, speculates: bool) -> Remedy {
        let now = vm.feedback(self.site);
        let learned = match (&self.feedback, &now) {
            _ if self.bet.test == Test::Unreached => Some(Remedy::IncludeCode),
            _ if !speculates => Some(Remedy::NoGuards),
            _ if self.in_array_loop && !self.hoisted => Some(Remedy::CallBuiltin),
            (_, Feedback::Call(call)) if self.bet.role == Role::Callee => match call.target {
                CallTarget::Closure(_) if self.feedback.as_ref().is_some_and(is_applied) => {
                    Some(Remedy::RealCall)
                }
                CallTarget::Closure(_) | CallTarget::Applied(_) => None,
                _ if self.opcode(vm) == Opcode::InstanceOf => Some(Remedy::SlowPath),
                CallTarget::Function(_) => Some(Remedy::AnyClosure),
                CallTarget::Any => Some(Remedy::RealCall),
            },
            (Some(then), now) if then == now => None,
            (_, &Feedback::Operands(seen)) => Some(for_operands(seen, self.opcode(vm))),
            (Some(Feedback::Access(then)), Feedback::Access(now)) => self.for_access(vm, then, now),
            _ => None,
        };
        // The check on entry to a loop only ever becomes one for any number, or goes.
        let applies = |remedy: &Remedy| {
            self.bet.role != Role::LoopVariable
                || matches!(remedy, Remedy::Float64 | Remedy::AnyNumber | Remedy::NoGuards)
        };
        learned.filter(applies).unwrap_or_else(|| self.without_feedback(vm))
    }

    fn for_access(&self, vm: &Vm, then: &AccessFeedback, now: &AccessFeedback) -> Option<Remedy> {
        Some(match self.bet.test {
            _ if now.megamorphic && !then.megamorphic => Remedy::Megamorphic,
            _ if now.key != then.key => Remedy::AnyKey,
            Test::Below(_) if now.out_of_bounds != then.out_of_bounds => Remedy::OutOfBounds,
            Test::HasElement if now.hole || now.out_of_bounds => Remedy::Holes,
            Test::OneOf { .. } if self.bet.role == Role::Object && now.shapes != then.shapes => {
                match current_shapes(vm, self.site) {
                    _ if !self.met_object => Remedy::MoreKinds,
                    0 | 1 if now.shapes.iter().all(|&shape| vm.heap.type_in(shape).is_receiver()) => {
                        Remedy::NewShape
                    }
                    0 | 1 => Remedy::MoreKinds,
                    _ => Remedy::MoreShapes,
                }
            }
            _ => return None,
        })
    }

    /// Some failures change the heap rather than the feedback, and some only the optimizer's history.
    fn without_feedback(&self, vm: &Vm) -> Remedy {
        match (&self.bet.test, self.bet.role) {
            _ if self.hoisted => Remedy::NotBeforeLoop,
            (_, Role::Stored) if !self.stores_in_typed_array(vm) => Remedy::WiderStore,
            (_, Role::Argument) => Remedy::SlowPath,
            (Test::Same(_), Role::Key) => Remedy::AnyKey,
            (Test::OneOf { shapes, .. }, _) if !shapes.is_empty() => Remedy::Caution,
            (
                Test::Below(Limit::PastTheEnd | Limit::LongestString)
                | Test::KeysInShape
                | Test::UnchangedShape,
                _,
            ) => Remedy::SlowPath,
            _ => Remedy::Caution,
        }
    }

    /// A typed array never comes to hold more.
    fn stores_in_typed_array(&self, vm: &Vm) -> bool {
        let Feedback::Access(access) = vm.feedback(self.site) else { return false };
        access.shapes.iter().any(|&shape| vm.heap.type_in(shape) == InstanceType::TypedArray)
    }

    fn opcode(&self, vm: &Vm) -> Opcode {
        vm.bytecode(self.site.function).instructions[self.site.offset as usize].opcode()
    }
}

/// How many shapes of objects a site has seen, without those that have been replaced.
pub fn current_shapes(vm: &Vm, site: Site) -> usize {
    let Feedback::Access(access) = vm.feedback(site) else { return 0 };
    let is_current =
        |&&shape: &&Value| vm.heap.type_in(shape).is_receiver() && !vm.heap.shape(shape).deprecated;
    access.shapes.iter().filter(is_current).count()
}

fn for_operands(seen: Seen, opcode: Opcode) -> Remedy {
    use Opcode::*;
    let is_arithmetic = matches!(
        opcode,
        Add | Subtract | Multiply | Divide | Modulus | Exponentiate | Negate | Increment | Decrement
    );
    let still_bets = match opcode {
        Equal if (NUMBERS | Seen::BOOLEAN).contains(seen) => true,
        Equal | StrictEqual => STRINGS.contains(seen) || (Seen::RECEIVER | Seen::NULLISH).contains(seen),
        _ => false,
    };
    let takes_oddballs = !matches!(opcode, Equal | StrictEqual);
    match () {
        () if NUMBERS.contains(seen) && is_arithmetic => Remedy::Float64,
        () if NUMBERS.contains(seen) && seen.contains(Seen::HEAP_NUMBER) => Remedy::AnyNumber,
        () if NUMBERS.contains(seen) && seen.contains(Seen::WIDE_RESULT) => Remedy::AnyResult,
        () if Seen::BIGINTS.contains(seen) => Remedy::AnyBigInt,
        () if seen.contains(Seen::EXCEPTION) => Remedy::SlowPath,
        () if still_bets => Remedy::MoreKinds,
        () if (NUMBERS | Seen::ODDBALL).contains(seen) && takes_oddballs => Remedy::Oddballs,
        () => Remedy::AnyValue,
    }
}

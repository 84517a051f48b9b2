//! The report's facts and words about a guard, and about its failure.

use bailout_codegen::{Point, PointKind};
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_runtime::Vm;

use super::state::{FailedGuard, Journal};
use crate::facts::bets::{Bet, Test};
use crate::facts::readings::Readings;
use crate::facts::remedy::Lesson;
use crate::facts::shapes;
use crate::jit::{Deoptimization, Installed};
use crate::program::{Program, function_name};
use crate::report::{Condition, Deopt, Operand, ShapeDifference};
use crate::wording;
use crate::wording::advice::advice;
use crate::wording::failures::FailedBet;
use crate::wording::guards::Guard;

impl Journal {
    /// `None` for a lazy point.
    pub(super) fn bet(&self, installed: &Installed, index: u32) -> Option<&Bet> {
        self.premises.get(&installed.id)?.bets[index as usize].as_ref()
    }

    pub(super) fn explain_failure(&mut self, vm: &Vm, deopt: &mut Deopt, deoptimization: &Deoptimization) {
        let &Deoptimization { installed, index, point, rebuilt, .. } = deoptimization;
        let (program, bet) = (self.program.clone(), self.bet(installed, index).cloned());
        let Some(guard) = guard(&program, vm, installed, point, bet.as_ref()) else { return };
        let innermost = &rebuilt.frames[rebuilt.frames.len() - 1];
        let registers: Vec<Value> = innermost.iter().map(|reading| reading.value).collect();
        let readings = Readings::of(vm, guard.bet, point, &rebuilt.operands, &registers);
        let accepted = if let Test::OneOf { shapes, .. } = &guard.bet.test { &shapes[..] } else { &[] };
        let difference = readings.shape.and_then(|actual| shapes::nearest(vm, accepted, actual));

        let failure = FailedBet { guard: &guard, readings: &readings, difference: difference.as_ref() };
        (deopt.summary, deopt.explanation) = (failure.summary(), failure.explanation());
        deopt.advice = advice(&failure).map(str::to_owned);
        deopt.operands = operands(&guard, &readings);
        deopt.offending_value = match guard.bet.test {
            Test::HasElement => Some("(a hole)".to_owned()),
            _ => deopt.operands.first().and_then(|operand| operand.value.clone()),
        };
        deopt.expected_shapes = accepted.iter().map(|&shape| self.list_shape(vm, shape)).collect();
        deopt.actual_shape = readings.shape.map(|shape| self.list_shape(vm, shape));
        deopt.shape_difference = difference.map(|difference| ShapeDifference {
            expected: vm.heap.shape(difference.expected).id,
            kind: difference.kind,
            properties: difference.properties.into_iter().map(|key| vm.display(key)).collect(),
        });
        self.failed_guards.push(FailedGuard {
            deopt: self.report.deopts.len(),
            function: installed.function,
            reason: guard.reason,
            lesson: Lesson {
                site: point.site,
                bet: guard.bet.clone(),
                hoisted: point.hoisted,
                in_array_loop: vm.is_array_loop(point.site.function),
                met_object: readings.shape.is_some(),
                feedback: guard.feedback.cloned(),
            },
        });
    }
}

/// `None` for a lazy point.
pub fn guard<'a>(
    program: &'a Program,
    vm: &'a Vm,
    installed: &'a Installed,
    point: &'a Point,
    bet: Option<&'a Bet>,
) -> Option<Guard<'a>> {
    let PointKind::Eager(reason) = point.kind else { return None };
    Some(Guard { program, vm, point, reason, bet: bet?, feedback: installed.consulted.feedback(point.site) })
}

pub fn condition(vm: &Vm, test: &Test) -> Condition {
    match *test {
        Test::OneOf { ref kinds, ref shapes } => Condition::OneOf {
            kinds: kinds.clone(),
            shapes: shapes.iter().map(|&shape| vm.heap.shape(shape).id).collect(),
        },
        Test::Same(value) => Condition::Same { value: wording::value(vm, value), word: value.0 },
        Test::ClosureOf(function) => Condition::ClosureOf { function: function_name(vm, function) },
        Test::BigIntResult => Condition::BigIntResult,
        Test::IntegerResult(operator) => Condition::IntegerResult { operator },
        Test::Below(limit) => Condition::Below { limit },
        Test::HasElement => Condition::HasElement,
        Test::KeysInShape => Condition::KeysInShape,
        Test::UnchangedValue => Condition::UnchangedValue,
        Test::UnchangedShape => Condition::UnchangedShape,
        Test::ArgumentCount => Condition::ArgumentCount,
        Test::Unreached => Condition::Unreached,
        Test::Other => Condition::Other,
    }
}

fn operands(guard: &Guard, readings: &Readings) -> Vec<Operand> {
    let (vm, subjects) = (guard.vm, guard.bet.subjects.iter().zip(&readings.subjects));
    let operands = subjects.enumerate().map(|(index, (subject, tested))| Operand {
        name: guard.name(index).map(|name| name.to_string()),
        slot: subject.register.map(|register| register.to_string()),
        value: tested.map(|tested| wording::value(vm, tested.value)),
        word: tested.filter(|tested| tested.is_tagged).map(|tested| tested.value.0),
        internalized: tested
            .is_some_and(|tested| vm.instance_type(tested.value) == InstanceType::InternalizedString),
    });
    operands.collect()
}

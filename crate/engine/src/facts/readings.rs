//! The values that a guard had before it when it failed.

use bailout_codegen::{Location, Point};
use bailout_heap::Value;
use bailout_heap::layout::InstanceType;
use bailout_optimizer::ir::MachineType;
use bailout_runtime::Vm;
use bailout_runtime::speculation::Broker;

use super::bets::{Bet, Subject, Test};
use crate::report::Arithmetic;

#[derive(Clone, Copy)]
pub struct Tested {
    pub value: Value,
    /// The guard tested this very word, and no raw form of the value.
    pub is_tagged: bool,
}

pub struct Readings {
    /// One for each subject of the bet, if the machine still had it.
    pub subjects: Vec<Option<Tested>>,
    /// The shape of the object that failed a test for shapes.
    pub shape: Option<Value>,
}

impl Readings {
    /// `operands` are the point's, and `registers` those of its innermost frame, both as rebuilt.
    pub fn of(vm: &Vm, bet: &Bet, point: &Point, operands: &[Value], registers: &[Value]) -> Readings {
        let function = vm.bytecode(point.frames[point.frames.len() - 1].info.function);
        let read = |subject: &Subject| {
            let in_frame = subject.register.map(|register| registers[function.frame_index(register)]);
            let in_frame = in_frame.filter(|&value| value != Value::OPTIMIZED_OUT);
            let survivor = subject.operand.filter(|&index| {
                point.operands.get(index).is_some_and(|entry| entry.location != Location::OptimizedOut)
            });
            let Some(index) = survivor else {
                let is_tagged = in_frame.is_some_and(|value| vm.is_receiver(value));
                return in_frame.map(|value| Tested { value, is_tagged });
            };
            let (value, is_tagged) =
                (operands[index], point.operands[index].machine_type == MachineType::Tagged);
            // An integer register has 0 for a -0 whose sign cannot matter.
            let with_sign = in_frame
                .filter(|&zero| !is_tagged && value == Value::smi(0) && vm.as_number(zero) == Some(0.0));
            Some(Tested { value: with_sign.unwrap_or(value), is_tagged })
        };
        let mut readings = Readings { subjects: bet.subjects.iter().map(read).collect(), shape: None };
        if matches!(&bet.test, Test::OneOf { shapes, .. } if !shapes.is_empty()) {
            let of_removed_object =
                operands.first().copied().filter(|&word| vm.instance_type(word) == InstanceType::Shape);
            let object = readings.value(0).filter(|&value| vm.is_receiver(value));
            readings.shape = of_removed_object.or(object.map(|object| vm.shape_of(object)));
        }
        readings
    }

    pub fn value(&self, subject: usize) -> Option<Value> {
        Some((*self.subjects.get(subject)?)?.value)
    }

    pub fn number(&self, vm: &Vm, subject: usize) -> Option<f64> {
        vm.as_number(self.value(subject)?)
    }

    /// What JavaScript makes of the two operands.
    pub fn result(&self, vm: &Vm, operator: Arithmetic) -> Option<f64> {
        let (left, right) = (self.number(vm, 0)?, self.number(vm, 1)?);
        Some(match operator {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Remainder => left % right,
        })
    }
}

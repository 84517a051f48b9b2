//! What to try, for the deopts that programs commonly avoid.

use super::failures::FailedBet;
use crate::facts::bets::{Role, Test};
use crate::report::{DifferenceKind, Limit, ValueKind};

pub fn advice(failure: &FailedBet) -> Option<&'static str> {
    let (bet, vm) = (failure.guard.bet, failure.guard.vm);
    let is_number = failure.readings.number(vm, 0).is_some();
    Some(match (&bet.test, failure.difference) {
        (_, Some(difference)) => return for_shapes(difference.kind),
        (Test::OneOf { kinds, .. }, _)
            if bet.role == Role::Stored && kinds[..] == [ValueKind::Smi] && is_number =>
        {
            "If it must hold fractions or large numbers, store one there before the code gets hot."
        }
        (Test::OneOf { kinds, .. }, _) if kinds[..] == [ValueKind::BigInt64] => return None,
        (Test::OneOf { .. }, _) if bet.role == Role::Key && is_number => {
            "Round an index to a whole number before you use it."
        }
        (Test::OneOf { kinds, .. }, _)
            if bet.role == Role::Operand
                && matches!(kinds.first(), Some(ValueKind::Smi | ValueKind::Number))
                && vm.is_string(failure.readings.value(0)?) =>
        {
            "If the string stands for a number, convert it with `Number` where it enters the program."
        }
        (Test::OneOf { .. }, _)
            if bet.role != Role::Key && !is_number && !vm.is_string(failure.readings.value(0)?) =>
        {
            "Convert such a value, or deal with it, before it gets here. Then this code always sees one kind."
        }
        (Test::Below(Limit::PastTheEnd), _) | (Test::HasElement, _) => {
            "Fill arrays in order, and leave no gaps."
        }
        (Test::Below(Limit::Length | Limit::Capacity | Limit::LargestSmi), _)
            if !failure.guard.is_store() =>
        {
            "Test the index first, instead of reading what is not there."
        }
        _ => return None,
    })
}

fn for_shapes(kind: DifferenceKind) -> Option<&'static str> {
    use DifferenceKind::*;
    Some(match kind {
        ExtraProperties | MissingProperties | OtherProperties | Order | Size => {
            "If these objects stand for the same thing, make them in one place, with all their properties in one order."
        }
        Dictionary => {
            "Set a property to `undefined` instead of deleting it, and use a `Map` for keys that come and go."
        }
        Elements | ChangedInLoop => "Give this code arrays that hold one kind of value, and have no gaps.",
        WidenedFields | OutdatedFields | Remade => {
            "If a field must hold fractions or large numbers, store one there before the code gets hot."
        }
        KindOfObject | Prototype | Extensibility | Attributes | OwnShape | Other => return None,
    })
}

//! What the rules in the operator table work with, and those that are too long to stand there.

use super::{Kinds, Type, arithmetic};
use crate::ir::{Class, Graph, NodeId, NumberOp, Op, Proof, Refinement};
use crate::{Bug, Optimization, Settings};
use bailout_bytecode::Opcode;
use bailout_heap::Value;
use bailout_heap::layout::ElementsKind;
use std::ops::Deref;

#[derive(Clone, Copy)]
pub struct Typing<'g> {
    pub graph: &'g Graph,
    pub settings: &'g Settings,
}

/// An input as a rule sees it: its type, and a way to ask where it comes from.
#[derive(Clone, Copy)]
pub struct Input<'g> {
    graph: &'g Graph,
    node: NodeId,
}

/// The type that a tested value is known to have after each outcome, if any.
#[derive(Clone, Copy, Default)]
pub struct Proved {
    pub if_true: Option<Type>,
    pub if_false: Option<Type>,
}

impl<'g> Typing<'g> {
    pub fn input(self, node: NodeId) -> Input<'g> {
        Input { graph: self.graph, node }
    }

    fn has_ranges(self) -> bool {
        self.settings.enables(Optimization::Ranges)
    }

    pub fn number(self, op: NumberOp, operands: &[Input<'_>]) -> Type {
        let ty = arithmetic::result_type(op, *operands[0], *operands[operands.len() - 1]);
        if op == NumberOp::Modulus && self.settings.has(Bug::UnsignedRemainder) {
            return self.blurred(ty.intersect(Type::bounded(Kinds::NUMBER, 0.0, f64::INFINITY)));
        }
        self.blurred(ty)
    }

    /// Without ranges, a type says only which machine integers a value fits.
    pub fn blurred(self, ty: Type) -> Type {
        if self.has_ranges() || ty.as_number().is_some() { ty } else { ty.coarsened() }
    }

    /// What a `Refine`'s test proves, by the present types of its value and of what that was compared with.
    pub fn refining(self, refinement: Refinement, value: Type, bound: Option<Type>) -> Type {
        match (refinement.proof, bound.filter(|_| self.has_ranges())) {
            (Proof::Fixed | Proof::Branch, _) => refinement.refining,
            (Proof::Guard, _) => value,
            (Proof::Comparison { below, strict, held }, Some(bound)) => {
                arithmetic::compared(value, bound, below, strict, held)
            }
            (Proof::Equality, Some(other)) => arithmetic::equal_to(other),
            (Proof::Comparison { .. } | Proof::Equality, None) => Type::NUMBER,
        }
    }
}

impl Input<'_> {
    pub fn op(&self) -> &Op {
        &self.graph[self.node].op
    }

    pub fn heap_constant(self) -> Option<Value> {
        self.graph.heap_constant(self.node)
    }
}

impl Deref for Input<'_> {
    type Target = Type;

    fn deref(&self) -> &Type {
        &self.graph[self.node].ty
    }
}

impl Proved {
    pub fn either(if_true: Type, if_false: Type) -> Proved {
        Proved { if_true: Some(if_true), if_false: Some(if_false) }
    }

    /// The test is true for exactly the kinds of this type.
    pub fn whether(ty: Type) -> Proved {
        Proved::either(ty, Type::ANY.without(ty.kinds()))
    }
}

/// A number, a boolean, null or undefined, as a number.
pub fn to_number(value: Type) -> Type {
    if value.is(Type::NUMBER) {
        return value;
    }
    let not_a_number = if value.maybe(Kinds::UNDEFINED) { Kinds::NAN } else { Kinds::empty() };
    value.intersect(Type::NUMBER).union(Type::integers(0.0, 1.0)).or(not_a_number)
}

/// The marker of an exception is an internal value.
pub fn or_exception(ty: Type, catches: bool) -> Type {
    if catches { ty.or(Kinds::INTERNAL) } else { ty }
}

pub fn class_test(class: Class, value: Type) -> Type {
    Type::boolean(value.overlaps(class.ty()), !value.is_none() && !class.is_certain_for(value))
}

pub fn proved_by_class(class: Class) -> Proved {
    let proved = Proved::whether(class.ty());
    Proved { if_false: proved.if_false.filter(|_| class.is_decided_by_type()), ..proved }
}

pub fn identity_test(left: Input<'_>, right: Input<'_>) -> Type {
    let (graph, a, b) = (left.graph, *left, *right);
    let (left, right) = (graph.original(left.node), graph.original(right.node));
    let is_same = (left == right && !a.maybe(Kinds::NUMBER)) || (a == b && a.as_oddball().is_some());
    let is_inhabited = !a.is_none() && !b.is_none();
    Type::boolean(a.overlaps(b) && graph.may_alias(left, right), is_inhabited && !is_same)
}

pub fn element(kind: ElementsKind) -> Type {
    use ElementsKind::*;
    match kind {
        PackedSmi => Type::SMI,
        HoleySmi => Type::SMI.or(Kinds::HOLE),
        PackedObject => Type::VALUE,
        HoleyObject | Sparse | NonExtensible | Sealed | Frozen => Type::VALUE.or(Kinds::HOLE),
        PackedDouble | HoleyDouble | Float32 | Float64 => Type::NUMBER,
        Int8 => Type::integers(i8::MIN.into(), i8::MAX.into()),
        Uint8 | Uint8Clamped => Type::integers(0.0, u8::MAX.into()),
        Int16 => Type::integers(i16::MIN.into(), i16::MAX.into()),
        Uint16 => Type::integers(0.0, u16::MAX.into()),
        Int32 => Type::SIGNED32,
        Uint32 => Type::UNSIGNED32,
        BigInt64 => Type::of(Kinds::BIGINT64),
        BigUint64 => Type::of(Kinds::BIGINT),
    }
}

/// The result of an instruction that the runtime performs.
#[expect(clippy::wildcard_enum_match_arm, reason = "any value is a sound answer for any opcode")]
pub fn generic(opcode: Opcode, inputs: &[Input<'_>]) -> Type {
    use Opcode::*;
    let [left, right] =
        [inputs.first(), inputs.last()].map(|input| input.map_or(Type::NONE, |input| **input));
    // A BigInt with anything else throws, and an object may convert to either.
    let numeric = |of_numbers: Type| {
        let may_both_be = |kinds: Kinds| left.maybe(kinds) && right.maybe(kinds);
        let bigints =
            if may_both_be(Kinds::BIGINT | Kinds::RECEIVER) { Kinds::BIGINT } else { Kinds::empty() };
        of_numbers.or(bigints)
    };
    match opcode {
        Add if left.is_none() || right.is_none() => Type::NONE,
        Add if left.is(Type::STRING) || right.is(Type::STRING) => Type::STRING,
        Add => numeric(Type::NUMBER).union(Type::STRING),
        Subtract | Multiply | Divide | Modulus | Exponentiate | Negate | Increment | Decrement
        | ToNumeric => numeric(Type::NUMBER),
        ToNumber => Type::NUMBER,
        BitwiseAnd | BitwiseOr | BitwiseXor | BitwiseNot | ShiftLeft | ShiftRight => numeric(Type::SIGNED32),
        ShiftRightLogical => Type::UNSIGNED32,
        Equal | StrictEqual | LessThan | LessThanOrEqual | GreaterThan | GreaterThanOrEqual => Type::BOOLEAN,
        InstanceOf | TestPlainArray => Type::BOOLEAN,
        ToString | TypeOf => Type::STRING,
        CreateObject | CreateArray | CreateRest | CreateArguments => Type::of(Kinds::OBJECT),
        ConvertReceiver => Type::RECEIVER,
        CreateThis => Type::RECEIVER.or(Kinds::HOLE),
        CreateContext => Type::INTERNAL,
        _ => Type::VALUE,
    }
}

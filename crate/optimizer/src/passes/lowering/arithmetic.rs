//! Chooses the machine operator for an operation on numbers.
//!
//! All three phases ask here. Each rule asks only that types be small enough, so whatever the
//! first phase counted on still holds when the last comes with narrower types.

use super::Analysis;
use super::truncation::Truncation;
use crate::ir::{AbstractOp, Graph, Hint, MathFunction, NodeId, NumberOp, Op, Operation, Zeros};
use crate::types::{Kinds, Type, arithmetic};

/// Sums of two such integers are exact in float64, so they agree with wrapping addition.
const ADDITIVE_SAFE_INTEGER: Type = Type::integers(-4_503_599_627_370_496.0, 4_503_599_627_370_496.0);

/// An operation on numbers, with all that its lowering depends on.
pub struct Arithmetic {
    pub op: NumberOp,
    pub hint: Hint,
    pub truncation: Truncation,
    /// A unary operation has its operand twice.
    pub inputs: [Type; 2],
}

/// How the chosen operator takes its inputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operands {
    /// Modulo 2^32.
    Word32,
    Int32,
    Uint32,
    /// As int32, with a guard on each that is not known to be one.
    CheckedInt32,
    Float64,
    /// The operation changes nothing.
    Unchanged,
}

impl Analysis {
    pub(super) fn operation(
        &self,
        graph: &Graph,
        node: NodeId,
        ty: impl Fn(NodeId) -> Type,
    ) -> Option<Arithmetic> {
        Arithmetic::of(graph, node, self.truncations[node], ty)
    }
}

impl Arithmetic {
    pub fn of(
        graph: &Graph,
        node: NodeId,
        truncation: Truncation,
        ty: impl Fn(NodeId) -> Type,
    ) -> Option<Arithmetic> {
        let Operation::Abstract(AbstractOp::Number { op, hint, operands }) = graph[node].operation() else {
            return None;
        };
        Some(Arithmetic { op, hint, truncation, inputs: [ty(*operands.first()?), ty(*operands.last()?)] })
    }

    pub fn truncates_inputs(&self) -> bool {
        self.choose().0 == Operands::Word32
    }

    /// Whether the sign of a zero in this input can show in the result, as the uses see it.
    pub fn input_zeros(&self, index: usize) -> Zeros {
        use NumberOp::*;
        let (own, other) = (self.inputs[index], self.inputs[1 - index]);
        let is_absorbed = own.maybe(Kinds::MINUS_ZERO) && !other.maybe(Kinds::MINUS_ZERO);
        match (self.op, index) {
            (Equal | LessThan | LessThanOrEqual | Abs, _) | (Modulus, 1) => Zeros::Identify,
            (Add, _) | (Subtract, 1) if is_absorbed => Zeros::Identify,
            (Divide, 1) if self.truncation != Truncation::Word32 => Zeros::Distinguish,
            (op, _) if op.truncates_inputs() => Zeros::Identify,
            _ => self.truncation.zeros(),
        }
    }

    /// The type of an input as this operation sees it.
    pub fn input(&self, index: usize) -> Type {
        self.input_zeros(index).view(self.inputs[index])
    }

    /// The result's type if the inputs have passed the guards for int32.
    pub fn checked_result(&self) -> Type {
        let [left, right] = [0, 1].map(|index| self.input(index).intersect(Type::SIGNED32));
        self.truncation.view(arithmetic::result_type(self.op, left, right))
    }

    pub fn guards(&self) -> bool {
        let (operands, op) = self.choose();
        op.effects().guards || (operands == Operands::CheckedInt32 && !self.inputs_are(Type::SIGNED32))
    }

    fn inputs_are(&self, ty: Type) -> bool {
        self.input(0).is(ty) && self.input(1).is(ty)
    }

    pub fn choose(&self) -> (Operands, Op) {
        use Operands::*;
        let result = self.truncation.view(arithmetic::result_type(self.op, self.input(0), self.input(1)));
        let truncated = self.truncation == Truncation::Word32;
        let speculates = self.hint == Hint::SignedSmall;
        let (signed, unsigned) = (self.inputs_are(Type::SIGNED32), self.inputs_are(Type::UNSIGNED32));
        let fits_a_word = truncated || result.is(Type::SIGNED32);
        let zeros =
            if self.checked_result().maybe(Kinds::MINUS_ZERO) { Zeros::Distinguish } else { Zeros::Identify };
        // Once the inputs are int32s, the result may need no check of its own.
        let checked = |plain: Op, checking: Op, wraps: bool| {
            let fits = self.checked_result().is(Type::SIGNED32) || (truncated && wraps);
            (CheckedInt32, if fits { plain } else { checking })
        };
        let additive = |word: Op, checking: Op, float: Op| match () {
            () if fits_a_word && self.inputs_are(ADDITIVE_SAFE_INTEGER) => (Word32, word),
            () if speculates => checked(word, checking, true),
            () => (Float64, float),
        };
        let comparison = |int32: Op, uint32: Op, float: Op| match () {
            () if signed => (Int32, int32),
            () if unsigned => (Uint32, uint32),
            () if speculates => (CheckedInt32, int32),
            () => (Float64, float),
        };
        let rounding = |float: Op| {
            if self.inputs[0].maybe(Kinds::FRACTION) { (Float64, float) } else { (Unchanged, float) }
        };
        match self.op {
            NumberOp::Add => additive(Op::Int32Add, Op::CheckedInt32Add, Op::Float64Add),
            NumberOp::Subtract => additive(Op::Int32Sub, Op::CheckedInt32Sub, Op::Float64Sub),
            NumberOp::Negate if fits_a_word && self.inputs_are(ADDITIVE_SAFE_INTEGER) => {
                (Word32, Op::Int32Mul)
            }
            NumberOp::Negate if speculates => checked(Op::Int32Mul, Op::CheckedInt32Mul(zeros), true),
            NumberOp::Negate => (Float64, Op::Float64Neg),
            NumberOp::Multiply
                if fits_a_word && self.inputs_are(Type::SAFE_INTEGER) && result.is(Type::SAFE_INTEGER) =>
            {
                (Word32, Op::Int32Mul)
            }
            NumberOp::Multiply if speculates => checked(
                Op::Int32Mul,
                Op::CheckedInt32Mul(zeros),
                self.checked_result().is(Type::SAFE_INTEGER),
            ),
            NumberOp::Multiply => (Float64, Op::Float64Mul),
            NumberOp::Divide if truncated && signed => (Int32, Op::Int32Div),
            NumberOp::Divide if truncated && unsigned => (Uint32, Op::Uint32Div),
            NumberOp::Divide if speculates => checked(Op::Int32Div, Op::CheckedInt32Div(zeros), true),
            NumberOp::Divide => (Float64, Op::Float64Div),
            NumberOp::Modulus if signed && fits_a_word => (Int32, Op::Int32Mod),
            NumberOp::Modulus
                if unsigned && (fits_a_word || (!speculates && result.is(Type::UNSIGNED32))) =>
            {
                (Uint32, Op::Uint32Mod)
            }
            NumberOp::Modulus if speculates => checked(Op::Int32Mod, Op::CheckedInt32Mod(zeros), true),
            NumberOp::Modulus => (Float64, Op::Float64Call(MathFunction::Mod)),
            NumberOp::BitwiseAnd => (Word32, Op::Word32And),
            NumberOp::BitwiseOr => (Word32, Op::Word32Or),
            NumberOp::BitwiseXor => (Word32, Op::Word32Xor),
            NumberOp::ShiftLeft => (Word32, Op::Word32Shl),
            NumberOp::ShiftRight => (Word32, Op::Word32Sar),
            NumberOp::ShiftRightLogical => (Word32, Op::Word32Shr),
            NumberOp::Imul => (Word32, Op::Int32Mul),
            NumberOp::Clz32 => (Word32, Op::Word32Clz),
            NumberOp::Equal => comparison(Op::Word32Equal, Op::Word32Equal, Op::Float64Equal),
            NumberOp::LessThan => comparison(Op::Int32LessThan, Op::Uint32LessThan, Op::Float64LessThan),
            NumberOp::LessThanOrEqual => {
                comparison(Op::Int32LessThanOrEqual, Op::Uint32LessThanOrEqual, Op::Float64LessThanOrEqual)
            }
            NumberOp::Abs if signed => (Int32, Op::Int32Abs),
            NumberOp::Abs => (Float64, Op::Float64Abs),
            NumberOp::Min if signed => (Int32, Op::Int32Min),
            NumberOp::Min => (Float64, Op::Float64Min),
            NumberOp::Max if signed => (Int32, Op::Int32Max),
            NumberOp::Max => (Float64, Op::Float64Max),
            NumberOp::Floor => rounding(Op::Float64RoundDown),
            NumberOp::Ceil => rounding(Op::Float64RoundUp),
            NumberOp::Round => rounding(Op::Float64Round),
            NumberOp::Trunc => rounding(Op::Float64RoundTruncate),
            NumberOp::Sqrt => (Float64, Op::Float64Sqrt),
            NumberOp::Fround => (Float64, Op::Float64Fround),
        }
    }
}

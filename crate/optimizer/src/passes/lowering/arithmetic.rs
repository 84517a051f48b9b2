//! Chooses the machine operator for an operation on numbers.
//!
//! There are up to three forms, and the first that applies is the cheapest: on words with no guard,
//! on words with guards, and on float64s.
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
    /// As in V8, a guarded `/` or `%` of values that are only guessed to be integers tests for -0, even
    /// where no use can tell it from 0.
    tests_zero: bool,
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

pub struct Choice {
    pub operands: Operands,
    pub op: Op,
}

impl Analysis {
    pub(super) fn arithmetic(
        &self,
        graph: &Graph,
        node: NodeId,
        ty: impl Fn(NodeId) -> Type,
    ) -> Option<Arithmetic> {
        Arithmetic::of(graph, self, node, self.truncations[node], ty)
    }
}

impl Arithmetic {
    pub(super) fn of(
        graph: &Graph,
        analysis: &Analysis,
        node: NodeId,
        truncation: Truncation,
        ty: impl Fn(NodeId) -> Type,
    ) -> Option<Arithmetic> {
        let Operation::Abstract(AbstractOp::Number { op, hint, operands }) = graph[node].operation() else {
            return None;
        };
        let tests_zero = matches!(op, NumberOp::Divide | NumberOp::Modulus)
            && hint == Hint::SignedSmall
            && truncation == Truncation::IdentifyZeros
            && (analysis.guesses_integer[node] || analysis.static_type(node).maybe(Kinds::NAN));
        let inputs = [ty(*operands.first()?), ty(*operands.last()?)];
        Some(Arithmetic { op, hint, truncation, inputs, tests_zero })
    }

    pub fn truncates_inputs(&self) -> bool {
        self.cheapest_form().operands == Operands::Word32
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
        self.as_used(arithmetic::result_type(self.op, left, right))
    }

    pub fn guards(&self) -> bool {
        let Choice { operands, op } = self.cheapest_form();
        op.effects().guards || (operands == Operands::CheckedInt32 && !self.inputs_are(Type::SIGNED32))
    }

    fn inputs_are(&self, ty: Type) -> bool {
        self.input(0).is(ty) && self.input(1).is(ty)
    }

    /// The result's type as its uses see it, with no guard counted on.
    fn result(&self) -> Type {
        self.as_used(arithmetic::result_type(self.op, self.input(0), self.input(1)))
    }

    fn as_used(&self, result: Type) -> Type {
        if self.tests_zero { result } else { self.truncation.view(result) }
    }

    pub fn cheapest_form(&self) -> Choice {
        let choice = self.on_words().or_else(|| self.on_guarded_words()).or_else(|| self.on_floats());
        choice.expect("what has no float64 form always works on words")
    }

    /// The integer form, if types and truncation prove it right for all inputs.
    fn on_words(&self) -> Option<Choice> {
        use NumberOp::*;
        use Operands::{Int32, Uint32, Word32};
        let (result, is_truncated) = (self.result(), self.truncation == Truncation::Word32);
        let (signed, unsigned) = (self.inputs_are(Type::SIGNED32), self.inputs_are(Type::UNSIGNED32));
        let fits_a_word = is_truncated || result.is(Type::SIGNED32);
        // Wrapping arithmetic gives the low bits of the exact result, and float64 only while it does not round.
        let sum_is_exact = self.inputs_are(ADDITIVE_SAFE_INTEGER);
        let product_is_exact = self.inputs_are(Type::SAFE_INTEGER) && result.is(Type::SAFE_INTEGER);
        // With Smi feedback, retyping has promised the uses an int32.
        let may_stay_unsigned = self.hint == Hint::Number && result.is(Type::UNSIGNED32);
        let (operands, op) = match self.op {
            BitwiseAnd => (Word32, Op::Word32And),
            BitwiseOr => (Word32, Op::Word32Or),
            BitwiseXor => (Word32, Op::Word32Xor),
            ShiftLeft => (Word32, Op::Word32Shl),
            ShiftRight => (Word32, Op::Word32Sar),
            ShiftRightLogical => (Word32, Op::Word32Shr),
            Imul => (Word32, Op::Int32Mul),
            Clz32 => (Word32, Op::Word32Clz),
            Add if fits_a_word && sum_is_exact => (Word32, Op::Int32Add),
            Subtract if fits_a_word && sum_is_exact => (Word32, Op::Int32Sub),
            Negate if fits_a_word && sum_is_exact => (Word32, Op::Int32Mul),
            Multiply if fits_a_word && product_is_exact => (Word32, Op::Int32Mul),
            Divide if is_truncated && signed => (Int32, Op::Int32Div),
            Divide if is_truncated && unsigned => (Uint32, Op::Uint32Div),
            Modulus if signed && fits_a_word => (Int32, Op::Int32Mod),
            Modulus if unsigned && (fits_a_word || may_stay_unsigned) => (Uint32, Op::Uint32Mod),
            Equal if signed => (Int32, Op::Word32Equal),
            Equal if unsigned => (Uint32, Op::Word32Equal),
            LessThan if signed => (Int32, Op::Int32LessThan),
            LessThan if unsigned => (Uint32, Op::Uint32LessThan),
            LessThanOrEqual if signed => (Int32, Op::Int32LessThanOrEqual),
            LessThanOrEqual if unsigned => (Uint32, Op::Uint32LessThanOrEqual),
            Abs if signed => (Int32, Op::Int32Abs),
            Min if signed => (Int32, Op::Int32Min),
            Max if signed => (Int32, Op::Int32Max),
            Add | Subtract | Negate | Multiply | Divide | Modulus | Equal | LessThan | LessThanOrEqual => {
                return None;
            }
            Abs | Min | Max | Floor | Ceil | Round | Trunc | Sqrt | Fround => return None,
        };
        Some(Choice { operands, op })
    }

    /// The integer form behind guards, if feedback has seen only Smis.
    fn on_guarded_words(&self) -> Option<Choice> {
        use NumberOp::*;
        if self.hint != Hint::SignedSmall {
            return None;
        }
        let result = self.checked_result();
        let zeros = if result.maybe(Kinds::MINUS_ZERO) { Zeros::Distinguish } else { Zeros::Identify };
        // Once the inputs are int32s, the result may need no check of its own.
        let may_wrap =
            self.truncation == Truncation::Word32 && (self.op != Multiply || result.is(Type::SAFE_INTEGER));
        let either = |plain, checking| if result.is(Type::SIGNED32) || may_wrap { plain } else { checking };
        let op = match self.op {
            Add => either(Op::Int32Add, Op::CheckedInt32Add),
            Subtract => either(Op::Int32Sub, Op::CheckedInt32Sub),
            Negate | Multiply => either(Op::Int32Mul, Op::CheckedInt32Mul(zeros)),
            Divide => either(Op::Int32Div, Op::CheckedInt32Div(zeros)),
            Modulus => either(Op::Int32Mod, Op::CheckedInt32Mod(zeros)),
            Equal => Op::Word32Equal,
            LessThan => Op::Int32LessThan,
            LessThanOrEqual => Op::Int32LessThanOrEqual,
            BitwiseAnd | BitwiseOr | BitwiseXor | ShiftLeft | ShiftRight | ShiftRightLogical | Imul
            | Clz32 => return None,
            Abs | Min | Max | Floor | Ceil | Round | Trunc | Sqrt | Fround => return None,
        };
        Some(Choice { operands: Operands::CheckedInt32, op })
    }

    /// The form that JavaScript defines.
    fn on_floats(&self) -> Option<Choice> {
        use NumberOp::*;
        let op = match self.op {
            Add => Op::Float64Add,
            Subtract => Op::Float64Sub,
            Negate => Op::Float64Neg,
            Multiply => Op::Float64Mul,
            Divide => Op::Float64Div,
            Modulus => Op::Float64Call(MathFunction::Mod),
            Equal => Op::Float64Equal,
            LessThan => Op::Float64LessThan,
            LessThanOrEqual => Op::Float64LessThanOrEqual,
            Abs => Op::Float64Abs,
            Min => Op::Float64Min,
            Max => Op::Float64Max,
            Floor => Op::Float64RoundDown,
            Ceil => Op::Float64RoundUp,
            Round => Op::Float64Round,
            Trunc => Op::Float64RoundTruncate,
            Sqrt => Op::Float64Sqrt,
            Fround => Op::Float64Fround,
            BitwiseAnd | BitwiseOr | BitwiseXor | ShiftLeft | ShiftRight | ShiftRightLogical | Imul
            | Clz32 => return None,
        };
        let rounds_a_whole_number =
            matches!(self.op, Floor | Ceil | Round | Trunc) && !self.inputs[0].maybe(Kinds::FRACTION);
        Some(Choice {
            operands: if rounds_a_whole_number { Operands::Unchanged } else { Operands::Float64 },
            op,
        })
    }
}

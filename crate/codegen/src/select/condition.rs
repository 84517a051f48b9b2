//! Tests. One that feeds a branch or a guard jumps directly, and never becomes a 0 or 1.

use super::Selector;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, Label, Mnemonic::*, Width};
use bailout_heap::Value;
use bailout_heap::layout::{self, ElementsKind, InstanceType, fixed_array, heap_number, shape, string};
use bailout_optimizer::ir::{Class, Graph, NodeId, Operation, ShapeSet, TestOp};
use bailout_optimizer::types::Kinds;

/// The only bit in which undefined differs from null, and false from true.
const TWIN_BIT: i32 = (Value::TRUE.0 ^ Value::FALSE.0) as i32;
const _: () = assert!(Value::UNDEFINED.0 ^ Value::NULL.0 == TWIN_BIT as u32);

/// The node that decides a condition, and whether the condition is its opposite.
pub fn tested_node(graph: &Graph, condition: NodeId) -> (NodeId, bool) {
    let (mut node, mut negated) = (graph.original(condition), false);
    while let Operation::Test(TestOp::BooleanNot { value }) = graph[node].operation() {
        (node, negated) = (graph.original(value), !negated);
    }
    (node, negated)
}

/// How the code of a test leaves its answer.
enum Answer {
    /// This condition on the flags means true.
    Flags(Condition),
    /// It has jumped to one of the two labels.
    Jumped,
}

impl Selector<'_> {
    /// Writes nothing, and gives `None`, if the node is no test, or needs to jump and has no `targets`.
    fn answer(&mut self, id: NodeId, targets: Option<(Label, Label)>) -> Option<Answer> {
        use TestOp::*;
        let Operation::Test(test) = self.graph[id].operation() else { return None };
        let jumping = |this: &mut Self, write: &dyn Fn(&mut Self, Label, Label)| {
            targets.map(|(yes, no)| write(this, yes, no)).map(|()| Answer::Jumped)
        };
        Some(Answer::Flags(match test {
            Word32Equal { left, right } | ReferenceEqual { left, right } => {
                self.compare_words(Condition::Equal, left, right)
            }
            Int32LessThan { left, right } => self.compare_words(Condition::Less, left, right),
            Int32LessThanOrEqual { left, right } => self.compare_words(Condition::LessOrEqual, left, right),
            Uint32LessThan { left, right } => self.compare_words(Condition::Below, left, right),
            Uint32LessThanOrEqual { left, right } => self.compare_words(Condition::BelowOrEqual, left, right),
            // NaN sets the flags for below and for equal, so only the tests for above are false for it.
            Float64LessThan { left, right } => self.compare_floats(Condition::Above, right, left),
            Float64LessThanOrEqual { left, right } => {
                self.compare_floats(Condition::AboveOrEqual, right, left)
            }
            TruncateFloat64ToBit { value } => {
                let (value, zero) = (self.register(value), self.float(0.0));
                self.emit(Ucomisd, [value, zero]);
                Condition::NotEqual
            }
            ChangeTaggedToBit { value } => {
                let value = self.register_or_memory(value);
                self.emit(Cmp, [value, Tagged(Value::TRUE)]);
                Condition::Equal
            }
            ElementIsHole { elements, index } => {
                let item = self.element(ElementsKind::HoleyDouble, elements, index);
                self.emit(
                    Cmp,
                    [item.at(layout::WORD as i32), Immediate((fixed_array::HOLE_NAN >> 32) as i32)],
                );
                self.note("the upper word of the hole");
                Condition::Equal
            }
            Float64Equal { left, right } => {
                return jumping(self, &|this, yes, no| this.test_floats_equal(left, right, yes, no));
            }
            ObjectIs { class, value } => {
                return jumping(self, &|this, yes, no| this.test_class(value, class, yes, no));
            }
            CompareMaps { shapes, value } => {
                return jumping(self, &|this, yes, no| {
                    let object = this.heap_object(value, no);
                    this.test_shapes(object, shapes, yes, no);
                });
            }
            HasInPrototypeChain { value, prototype } => {
                return jumping(self, &|this, yes, no| this.search_prototypes(value, prototype, yes, no));
            }
            TruncateTaggedToBit { value } => {
                return jumping(self, &|this, yes, no| this.test_truthy(value, yes, no));
            }
            StringEqual { left, right } => {
                return jumping(self, &|this, yes, no| this.test_strings_equal(left, right, yes, no));
            }
            BigIntEqual { left, right } => {
                return jumping(self, &|this, yes, no| {
                    this.test_bigints(Condition::Equal, [left, right], yes, no)
                });
            }
            BigIntLessThan { left, right } => {
                return jumping(self, &|this, yes, no| {
                    this.test_bigints(Condition::Less, [left, right], yes, no)
                });
            }
            // `tested_node` looks through it.
            BooleanNot { .. } => return None,
        }))
    }

    /// Jumps to one of the labels.
    pub(super) fn branch(&mut self, condition: NodeId, if_true: Label, if_false: Label) {
        let (node, negated) = tested_node(self.graph, condition);
        let (yes, no) = if negated { (if_false, if_true) } else { (if_true, if_false) };
        if !(self.can_repeat(node) && self.test(node, yes, no)) {
            let bit = self.register_or_memory(node);
            self.emit(Cmp, [bit, Immediate(0)]);
            self.decide(Condition::NotEqual, yes, no);
        }
    }

    pub(super) fn can_repeat(&self, node: NodeId) -> bool {
        self.stretch_of[node] == self.stretch
    }

    /// A test's result as 0 or 1.
    pub(super) fn bit(&mut self, node: NodeId) -> Argument {
        let (tested, negated) = tested_node(self.graph, node);
        if self.can_repeat(tested)
            && let Some(Answer::Flags(condition)) = self.answer(tested, None)
        {
            let result = self.byte_result();
            self.emit(
                SetIf(if negated { condition.negated() } else { condition }),
                [result.sized(Width::Byte)],
            );
            self.emit(Movzx, [result, result.sized(Width::Byte)]);
            return result;
        }
        if let Operation::Test(TestOp::BooleanNot { value }) = self.graph[node].operation() {
            let result = self.overwritable(value);
            self.emit(Xor, [result, Immediate(1)]);
            return result;
        }
        let (yes, no, done) = (self.label(), self.label(), self.label());
        self.test(node, yes, no);
        let result = self.result();
        self.bind(yes);
        self.emit(Mov, [result, Immediate(1)]);
        self.jump(done);
        self.bind(no);
        self.emit(Xor, [result, result]);
        self.bind(done);
        result
    }

    /// Writes nothing, and gives false, if the node is no test.
    fn test(&mut self, id: NodeId, yes: Label, no: Label) -> bool {
        let answer = self.answer(id, Some((yes, no)));
        if let Some(Answer::Flags(condition)) = answer {
            self.decide(condition, yes, no);
        }
        answer.is_some()
    }

    pub(super) fn compare_words(&mut self, condition: Condition, left: NodeId, right: NodeId) -> Condition {
        if self.immediate(left).is_some() && self.immediate(right).is_none() {
            return self.compare_words(condition.swapped(), right, left);
        }
        let against_zero = condition == Condition::Equal && self.immediate(right) == Some(0);
        let (mnemonic, (left, right)) =
            match self.masking(left).filter(|_| against_zero && self.can_repeat(left)) {
                Some(value_and_mask) => (Test, value_and_mask),
                None => (Cmp, (left, right)),
            };
        let left =
            if self.immediate(right).is_some() { self.register_or_memory(left) } else { self.register(left) };
        let right = self.any(right);
        self.emit(mnemonic, [left, right]);
        condition
    }

    fn compare_floats(&mut self, condition: Condition, left: NodeId, right: NodeId) -> Condition {
        let (left, right) = (self.register(left), self.any(right));
        self.emit(Ucomisd, [left, right]);
        condition
    }

    fn test_floats_equal(&mut self, left: NodeId, right: NodeId, yes: Label, no: Label) {
        let equal = self.compare_floats(Condition::Equal, left, right);
        if self.may_be(left, Kinds::NAN) || self.may_be(right, Kinds::NAN) {
            self.jump_if(Condition::Unordered, no);
        }
        self.decide(equal, yes, no);
    }

    pub(super) fn decide(&mut self, condition: Condition, yes: Label, no: Label) {
        self.jump_if(condition, yes);
        self.jump(no);
    }

    /// Sets the zero flag for a Smi.
    pub(super) fn test_smi(&mut self, value: Argument) {
        self.emit(Test, [value, Immediate(Value::HEAP_TAG as i32)]);
        self.note("a Smi has its low bit clear");
    }

    /// Gives the value as the base of an address, after a jump to `if_smi` if it is a Smi.
    pub(super) fn heap_object(&mut self, node: NodeId, if_smi: Label) -> Argument {
        if !self.may_be_smi(node) {
            return self.register_or_immediate(node);
        }
        let value = self.register(node);
        self.test_smi(value);
        self.jump_if(Condition::ZERO, if_smi);
        value
    }

    pub(super) fn compare_shape(&mut self, object: Argument, shape: Value) {
        self.emit(Cmp, [object.field(layout::SHAPE), Tagged(shape)]);
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "only these four bounds are compared with")]
    pub(super) fn compare_instance_type(&mut self, object: Argument, scratch: Argument, to: InstanceType) {
        self.emit(Mov, [scratch, object.field(layout::SHAPE)]);
        self.emit(Cmp, [scratch.field(shape::INSTANCE_TYPE).sized(Width::Byte), Immediate(to as i32)]);
        self.note(match to {
            InstanceType::LAST_STRING => "the last instance type of strings",
            InstanceType::FIRST_RECEIVER => "the first instance type of objects",
            InstanceType::HeapNumber => {
                "the instance type of heap numbers; only strings, symbols and BigInts are below"
            }
            InstanceType::BigInt => "the instance type of BigInts",
            _ => "the instance type of functions",
        });
    }

    pub(super) fn test_shapes(&mut self, object: Argument, shapes: ShapeSet, yes: Label, no: Label) {
        let mut shape = object.field(layout::SHAPE);
        if shapes.as_slice().len() > 1 {
            let loaded = self.temporary();
            self.emit(Mov, [loaded, shape]);
            shape = loaded;
        }
        self.test_membership(shape, shapes, yes, no);
    }

    pub(super) fn test_membership(&mut self, value: Argument, set: ShapeSet, yes: Label, no: Label) {
        for member in set.iter() {
            self.emit(Cmp, [value, Tagged(member)]);
            self.jump_if(Condition::Equal, yes);
        }
        self.jump(no);
    }

    pub(super) fn test_class(&mut self, node: NodeId, class: Class, yes: Label, no: Label) {
        let by_shape = |this: &mut Self, if_smi, shape| {
            let object = this.heap_object(node, if_smi);
            this.compare_shape(object, shape);
            Condition::Equal
        };
        let by_instance_type = |this: &mut Self, condition, bound| {
            let (object, scratch) = (this.heap_object(node, no), this.temporary());
            this.compare_instance_type(object, scratch, bound);
            condition
        };
        let either_twin = |this: &mut Self, first| {
            let masked = this.copy(node);
            this.emit(And, [masked, Immediate(!TWIN_BIT)]);
            this.note("null becomes undefined, and true becomes false");
            this.emit(Cmp, [masked, Tagged(first)]);
            Condition::Equal
        };
        let condition = match class {
            Class::Smi | Class::HeapObject => {
                let value = self.register_or_memory(node);
                self.test_smi(value);
                if class == Class::Smi { Condition::ZERO } else { Condition::NOT_ZERO }
            }
            Class::Number => by_shape(self, yes, Value::HEAP_NUMBER_SHAPE),
            Class::InternalizedString => by_shape(self, no, Value::INTERNALIZED_STRING_SHAPE),
            Class::Symbol => by_shape(self, no, Value::SYMBOL_SHAPE),
            Class::BigInt64 => by_shape(self, no, Value::BIGINT64_SHAPE),
            Class::BigInt => by_instance_type(self, Condition::Equal, InstanceType::BigInt),
            Class::String => by_instance_type(self, Condition::BelowOrEqual, InstanceType::LAST_STRING),
            Class::Receiver => by_instance_type(self, Condition::AboveOrEqual, InstanceType::FIRST_RECEIVER),
            Class::Callable => by_instance_type(self, Condition::Equal, InstanceType::CALLABLE),
            Class::Array => by_instance_type(self, Condition::Equal, InstanceType::Array),
            Class::Generator => by_instance_type(self, Condition::Equal, InstanceType::Generator),
            Class::Boolean => either_twin(self, Value::FALSE),
            Class::Nullish => either_twin(self, Value::UNDEFINED),
            Class::TypeOfObject => {
                let (value, scratch) = (self.register(node), self.temporary());
                self.emit(Cmp, [value, Tagged(Value::NULL)]);
                self.jump_if(Condition::Equal, yes);
                self.test_smi(value);
                self.jump_if(Condition::ZERO, no);
                self.compare_instance_type(value, scratch, InstanceType::FIRST_RECEIVER);
                self.jump_if(Condition::Below, no);
                self.compare_instance_type(value, scratch, InstanceType::CALLABLE);
                Condition::NotEqual
            }
        };
        self.decide(condition, yes, no);
    }

    fn search_prototypes(&mut self, node: NodeId, prototype: NodeId, yes: Label, no: Label) {
        let (object, wanted, current) = (self.heap_object(node, no), self.any(prototype), self.temporary());
        if self.may_be(node, !Kinds::RECEIVER) {
            self.compare_instance_type(object, current, InstanceType::FIRST_RECEIVER);
            self.jump_if(Condition::Below, no);
        }
        self.emit(Mov, [current, object]);
        let next = self.here();
        self.emit(Mov, [current, current.field(layout::SHAPE)]);
        self.emit(Mov, [current, current.field(shape::PROTOTYPE)]);
        self.emit(Cmp, [current, Tagged(Value::NULL)]);
        self.jump_if(Condition::Equal, no);
        self.emit(Cmp, [current, wanted]);
        self.decide(Condition::Equal, yes, next);
    }

    /// Tests only for the kinds of value that the type allows, with objects and oddballs in line.
    fn test_truthy(&mut self, node: NodeId, yes: Label, no: Label) {
        let value = self.register(node);
        if self.may_be_smi(node) {
            self.test_smi(value);
            self.divert_if(Condition::ZERO, no, |this| {
                this.emit(Test, [value, value]);
                this.jump_if(Condition::NOT_ZERO, yes);
            });
        }
        self.emit(Cmp, [value, Tagged(Value::FALSE)]);
        self.note("undefined, null and false have the lowest addresses");
        self.jump_if(Condition::BelowOrEqual, no);
        if self.may_be(node, Kinds::NUMBER | Kinds::STRING | Kinds::BIGINT) {
            let (scratch, zero) = (self.temporary(), self.float_temporary());
            self.compare_instance_type(value, scratch, InstanceType::HeapNumber);
            self.divert_if(Condition::BelowOrEqual, no, |this| {
                this.divert_if(Condition::Equal, no, |this| {
                    this.emit(Xorps, [zero, zero]);
                    this.emit(Ucomisd, [zero, value.field(heap_number::VALUE)]);
                    this.jump_if(Condition::NotEqual, yes);
                });
                this.emit(Cmp, [scratch, Tagged(Value::SYMBOL_SHAPE)]);
                this.jump_if(Condition::Equal, yes);
                if this.may_be(node, Kinds::BIGINT) {
                    this.test_truthy_bigint(value, scratch, yes, no);
                }
                this.emit(Cmp, [value.field(string::LENGTH), Tagged(Value::smi(0))]);
                this.jump_if(Condition::NotEqual, yes);
            });
        }
        self.jump(yes);
    }
}

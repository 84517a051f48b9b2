//! What to build for each opcode.

use super::calls::Invocation;
use super::{Builder, Built};
use crate::ir::{Class, FieldAccess, NumberOp, Op, Reason, Terminator};
use crate::types::{Kinds, Type};
use bailout_bytecode::{ConstantIndex, Instruction, Intrinsic};
use bailout_heap::Value;
use bailout_speculation::Assumption;

impl Builder<'_, '_> {
    /// Gives the instruction's result, or any node if it has none.
    pub(super) fn build(&mut self, instruction: Instruction) -> Built {
        use Instruction::*;
        let undefined = self.oddball(Value::UNDEFINED);
        Ok(match instruction {
            Move { value, .. } => self.get(value),
            LoadSmi { value, .. } => self.number(value),
            LoadConstant { constant, .. } => {
                let value = self.pooled(constant);
                self.constant(value)
            }
            LoadUndefined { .. } => undefined,
            LoadNull { .. } => self.oddball(Value::NULL),
            LoadBoolean { value, .. } => self.oddball(Value::boolean(value)),
            LoadHole { .. } => self.oddball(Value::HOLE),

            LoadCallee { .. } => self.frame().callee,
            LoadNewTarget { .. } => self.frame().new_target,
            ConvertReceiver { value, .. } => self.convert_receiver(self.get(value))?,
            CreateArguments { .. } => self.create_arguments()?,
            CreateRest { start, .. } => self.create_rest(start)?,

            LoadContext { .. } => self.load_context(),
            CreateContext { parent, slots, .. } => self.create_context(self.get(parent), slots)?,
            GetScoped { context, depth, slot, immutable, .. } => {
                self.get_scoped(self.get(context), depth, slot, immutable)
            }
            SetScoped { context, depth, slot, value } => {
                let context = self.enclosing_context(self.get(context), depth);
                self.emit(Op::StoreField(FieldAccess::context_slot(slot)), &[context, self.get(value)])
            }
            CreateClosure { context, function, .. } => self.create_closure(self.get(context), function),
            ThrowIfHole { value, .. } => self.throw_if_hole(self.get(value))?,
            GetGlobal { name, .. } => self.get_global(name)?,
            SetGlobal { name, value } => self.set_global(name, self.get(value))?,
            InitializeGlobal { .. } => self.generic()?,

            Add { .. } => self.binary(NumberOp::Add)?,
            Subtract { .. } => self.binary(NumberOp::Subtract)?,
            Multiply { .. } => self.binary(NumberOp::Multiply)?,
            Divide { .. } => self.binary(NumberOp::Divide)?,
            Modulus { .. } => self.binary(NumberOp::Modulus)?,
            Exponentiate { .. } => self.exponentiate()?,
            BitwiseAnd { .. } => self.binary(NumberOp::BitwiseAnd)?,
            BitwiseOr { .. } => self.binary(NumberOp::BitwiseOr)?,
            BitwiseXor { .. } => self.binary(NumberOp::BitwiseXor)?,
            ShiftLeft { .. } => self.binary(NumberOp::ShiftLeft)?,
            ShiftRight { .. } => self.binary(NumberOp::ShiftRight)?,
            ShiftRightLogical { .. } => self.binary(NumberOp::ShiftRightLogical)?,
            Negate { .. } => self.unary(NumberOp::Negate, None)?,
            BitwiseNot { .. } => self.unary(NumberOp::BitwiseXor, Some(-1))?,
            Increment { .. } => self.unary(NumberOp::Add, Some(1))?,
            Decrement { .. } => self.unary(NumberOp::Subtract, Some(1))?,
            ToNumber { .. } | ToNumeric { .. } => self.convert_to_number()?,
            ToString { value, .. } => self.convert_to_string(self.get(value))?,
            LogicalNot { value, .. } => {
                let truth = self.truthiness(self.get(value));
                self.emit(Op::BooleanNot, &[truth])
            }
            TypeOf { value, .. } => self.type_name(self.get(value))?,

            Equal { left, right, .. } => self.equal(self.get(left), self.get(right), false)?,
            StrictEqual { left, right, .. } => self.equal(self.get(left), self.get(right), true)?,
            LessThan { .. } => self.order(NumberOp::LessThan, false)?,
            LessThanOrEqual { .. } => self.order(NumberOp::LessThanOrEqual, false)?,
            GreaterThan { .. } => self.order(NumberOp::LessThan, true)?,
            GreaterThanOrEqual { .. } => self.order(NumberOp::LessThanOrEqual, true)?,
            TestTypeOf { value, name, .. } => self.test_type_of(self.get(value), name),
            TestUndefined { value, .. } => self.is_oddball(self.get(value), Value::UNDEFINED),
            TestNull { value, .. } => self.is_oddball(self.get(value), Value::NULL),
            TestNullish { value, .. } => self.is(self.get(value), Class::Nullish),
            TestReceiver { value, .. } => self.is(self.get(value), Class::Receiver),
            TestPlainArray { value, .. } => self.test_plain_array(self.get(value))?,
            InstanceOf { value, constructor, .. } => {
                self.instance_of(self.get(value), self.get(constructor))?
            }

            CreateObject { capacity, .. } => self.create_object(capacity)?,
            CreateArray { values, .. } => self.create_array(&self.get_all(values))?,
            GetNamed { object, name, .. } => self.get_named(self.get(object), self.get(object), name)?,
            GetSuperNamed { start, receiver, name, .. } => {
                self.get_named(self.get(start), self.get(receiver), name)?
            }
            SetNamed { object, name, value } => {
                self.set_named(self.get(object), name, self.get(value), false)?
            }
            DefineNamed { object, name, value } => {
                self.set_named(self.get(object), name, self.get(value), true)?
            }
            GetKeyed { object, key, .. } => self.get_keyed(self.get(object), self.get(key))?,
            SetKeyed { object, key, value } => {
                self.set_keyed(self.get(object), self.get(key), self.get(value), false)?
            }
            DefineKeyed { object, key, value } => {
                self.set_keyed(self.get(object), self.get(key), self.get(value), true)?
            }
            GetPrototype { object, .. } => {
                let shape = self.emit(Op::LoadField(FieldAccess::SHAPE), &[self.get(object)]);
                self.emit(Op::LoadField(FieldAccess::SHAPE_PROTOTYPE), &[shape])
            }

            Call { callee, arguments, .. } => {
                let arguments = self.get_all(arguments);
                self.call(
                    self.get(callee),
                    Invocation { new_target: undefined, receiver: undefined, arguments },
                )?
            }
            CallMethod { callee, receiver, arguments, .. } => {
                let (receiver, arguments) = (self.get(receiver), self.get_all(arguments));
                self.call(self.get(callee), Invocation { new_target: undefined, receiver, arguments })?
            }
            Construct { callee, receiver, new_target, arguments, .. } => {
                let (receiver, arguments) = (self.get(receiver), self.get_all(arguments));
                self.call(
                    self.get(callee),
                    Invocation { new_target: self.get(new_target), receiver, arguments },
                )?
            }
            CallSpread { callee, receiver, array, .. } => {
                self.call_spread(self.get(callee), [self.get(receiver), undefined], self.get(array))?
            }
            ConstructSpread { callee, receiver, new_target, array, .. } => self.call_spread(
                self.get(callee),
                [self.get(receiver), self.get(new_target)],
                self.get(array),
            )?,
            CreateThis { callee, new_target, .. } => {
                self.create_this(self.get(callee), self.get(new_target))?
            }
            ConstructResult { returned, receiver, .. } => {
                let (returned, receiver) = (self.get(returned), self.get(receiver));
                let is_object = self.is(returned, Class::Receiver);
                self.choose(is_object, |_| Ok(returned), |_| Ok(receiver))?
            }
            CallIntrinsic { intrinsic, arguments, .. } => match (intrinsic, &self.get_all(arguments)[..]) {
                (Intrinsic::ArrayIteratorToClose, _)
                    if self.compilation.broker.holds(Assumption::ArrayIteration) =>
                {
                    self.compilation.assume(Assumption::ArrayIteration, self.site());
                    undefined
                }
                (Intrinsic::ToObject, &[value]) => self.as_receiver(value)?,
                (Intrinsic::ToPropertyKey, &[key]) if self.ty(key).only(Kinds::STRING | Kinds::SYMBOL) => key,
                (Intrinsic::AppendSpread, &[array, list, _]) => self.append_spread(array, list)?,
                (Intrinsic::AppendEach, &[_, list, _]) => self.append_each(list)?,
                (Intrinsic::ResolvePromise, &[_, value]) if self.rely_on_missing_then(value) => {
                    self.harmless_generic()?
                }
                (Intrinsic::ForInPrepare, &[object, keys]) => self.prepare_for_in(object, keys)?,
                (Intrinsic::ForInHas, &[object, key, keys]) => self.for_in_has(object, key, keys)?,
                (Intrinsic::ToLength, &[length]) if self.ty(length).is(Type::UNSIGNED_SMI) => length,
                (Intrinsic::HasProperty, &[key, object]) if self.is_looped_array(object) => {
                    self.has_element(object, key)?
                }
                (Intrinsic::HasProperty, &[key, object]) => self.has_property(object, key)?,
                (Intrinsic::CreateRegExp | Intrinsic::CreateTypeError, _) => self.harmless_generic()?,
                // These stand on side paths of array patterns and array methods, and a call there
                // would keep the loop around it from relying on anything.
                (Intrinsic::TakeValues | Intrinsic::ToLength, _) => {
                    self.feedback_or_deoptimize(Reason::UnreachedCall)?;
                    self.generic()?
                }
                _ => self.generic()?,
            },

            SaveRegister { coroutine, slot, value } => self.save(self.get(coroutine), slot, self.get(value)),
            RestoreRegister { coroutine, slot, .. } => self.get_scoped(self.get(coroutine), 0, slot, false),
            Suspend { value, coroutine, point } => {
                self.suspend(self.get(coroutine), point, self.get(value))?
            }
            TestAtMost { value, limit, .. } => self.test_at_most(self.get(value), limit),
            CreateIteratorResult { value, done, .. } => self.create_iterator_result(self.get(value), done),

            LoopHeader { .. } => self.open_loop(),
            Jump { target } => self.jump(target.0)?,
            JumpIfTrue { condition, target } => self.jump_if(self.get(condition), true, target.0)?,
            JumpIfFalse { condition, target } => self.jump_if(self.get(condition), false, target.0)?,
            Catch { .. } => self.emit(Op::TakeException, &[]),
            Throw { .. } | Rethrow { .. } => self.throw()?,
            Return { value } => self.return_value(self.get(value))?,
        })
    }

    /// Leaves the current instruction to the runtime, which is sure to throw.
    pub(super) fn throw(&mut self) -> Built {
        self.harmless_generic()?;
        self.end(Terminator::Unreachable)
    }

    pub(super) fn pooled(&mut self, index: ConstantIndex) -> Value {
        self.compilation.broker.constant(self.site().function, index)
    }
}

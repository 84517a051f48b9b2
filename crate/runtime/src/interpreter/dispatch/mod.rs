//! The fast loop. Each operation either does all its work and gives `Some`, or changes nothing that
//! the program could see and gives `None`, which leaves the instruction to the slow path.

mod arithmetic;
mod calls;
mod cursor;
mod objects;

use super::operation::Code;
use crate::feedback::Seen;
use crate::ledger::Payer;
use crate::objects::CellState;
use crate::{Address, Frame, FrameKind, InstanceType, Transfer, Value, Vm};
use bailout_bytecode::{Opcode, coroutine};
use bailout_heap::address_space::cell::TICK_BUDGET;
use bailout_heap::layout::{cell, context, frame, function};
use cursor::Cursor;

/// A test goes this far when it falls through the jump that it is fused with.
const FUSED_DISTANCE: u32 = 2;

pub(super) enum Exit {
    /// The current instruction of this frame needs the slow path.
    Miss {
        frame: Address,
    },
    Leave(Transfer),
}

#[inline]
pub(super) fn run(vm: &mut Vm, frame: Address) -> Exit {
    if vm.ledger.is_on { run_loop::<true>(vm, frame) } else { run_loop::<false>(vm, frame) }
}

#[inline(never)]
fn run_loop<const COUNTS: bool>(vm: &mut Vm, frame: Address) -> Exit {
    let Some(mut cursor) = Cursor::new(vm, frame) else { return Exit::Miss { frame } };
    let mut exit = None;
    loop {
        if COUNTS {
            cursor.count();
        }
        if cursor.step(&mut exit).is_none() {
            break;
        }
    }
    if let Some(transfer) = exit {
        return Exit::Leave(transfer);
    }
    cursor.save_position();
    Exit::Miss { frame: cursor.frame() }
}

impl Cursor<'_> {
    /// An operation that leaves the interpreter also gives `None`, after it has set `exit`.
    #[inline(always)]
    fn step(&mut self, exit: &mut Option<Transfer>) -> Option<()> {
        let code = self.operation().code;
        match code {
            Code::Unseen | Code::Slow => None,

            Code::Move => self.finish(self.first()),
            Code::Load => self.finish(Value(self.operation().data)),
            Code::LoadCallee => self.finish(self.get(frame::CALLEE)),
            Code::LoadNewTarget => self.finish(self.vm.stack.new_target),
            Code::ConvertReceiver => match self.first() {
                receiver if self.is_receiver(receiver) => self.finish(receiver),
                Value::UNDEFINED if self.operation().operands_seen().contains(Seen::NULLISH) => {
                    self.finish(self.vm.realm.global)
                }
                _ => None,
            },
            Code::LoadContext => self.finish(self.field(self.get(frame::CALLEE), function::CONTEXT)),
            Code::CreateContext => self.create_context(),
            Code::GetScoped => self.finish(self.read(self.scoped_address())),
            Code::SetScoped => {
                self.write(self.scoped_address(), self.second());
                self.advance(1)
            }
            Code::CreateClosure => self.create_closure(),
            Code::ThrowIfHole if self.first() == Value::HOLE => None,
            Code::ThrowIfHole => self.advance(1),
            Code::GetGlobal => self.finish_unless_hole(self.field(self.operation().expected, cell::VALUE)),
            Code::SetGlobal => self.set_global(),

            Code::Add => self.arithmetic(Opcode::Add),
            Code::Subtract => self.arithmetic(Opcode::Subtract),
            Code::Multiply => self.arithmetic(Opcode::Multiply),
            Code::Divide => self.arithmetic(Opcode::Divide),
            Code::Modulus => self.arithmetic(Opcode::Modulus),
            Code::BitwiseAnd => self.arithmetic(Opcode::BitwiseAnd),
            Code::BitwiseOr => self.arithmetic(Opcode::BitwiseOr),
            Code::BitwiseXor => self.arithmetic(Opcode::BitwiseXor),
            Code::ShiftLeft => self.arithmetic(Opcode::ShiftLeft),
            Code::ShiftRight => self.arithmetic(Opcode::ShiftRight),
            Code::ShiftRightLogical => self.arithmetic(Opcode::ShiftRightLogical),
            Code::Negate => self.combine(Opcode::Multiply, self.first(), Value::smi(-1)),
            Code::BitwiseNot => self.combine(Opcode::BitwiseXor, self.first(), Value::smi(-1)),
            Code::Increment => self.combine(Opcode::Add, self.first(), Value::smi(1)),
            Code::Decrement => self.combine(Opcode::Subtract, self.first(), Value::smi(1)),
            Code::ToNumber if self.first().is_smi() => self.finish(self.first()),
            Code::ToNumber | Code::Operator => self.any_operator(),
            Code::TypeOf => self.finish(self.vm.realm.type_names[self.vm.type_of(self.first()) as usize]),

            Code::LogicalNot => self.finish_test(!self.is_truthy(self.first())),
            Code::Equal | Code::StrictEqual => self.equality(),
            Code::LessThan => self.compare(i32::lt, f64::lt),
            Code::LessThanOrEqual => self.compare(i32::le, f64::le),
            Code::GreaterThan => self.compare(i32::gt, f64::gt),
            Code::GreaterThanOrEqual => self.compare(i32::ge, f64::ge),
            Code::TestTypeOf => {
                self.finish_test(self.vm.type_of(self.first()) as u32 == self.operation().expected.0)
            }
            Code::TestIdentical => self.finish_test(self.first() == self.operation().expected),
            Code::TestAtMost => self.finish_test(self.first().as_smi() <= self.operation().expected.as_smi()),
            Code::TestNullish => self.finish_test(self.first().is_nullish()),
            Code::TestReceiver => self.finish_test(self.is_receiver(self.first())),
            Code::InstanceOf => self.instance_of(),

            Code::CreateObject => self.create_object(self.operation().expected, self.operation().data),
            Code::CreateIteratorResult => self.create_iterator_result(),
            Code::CreateArray => self.create_array(),
            Code::GetField => self.finish(self.field(self.expected_object()?, self.operation().data)),
            Code::GetOutOfObjectField => self.get_out_of_object_field(),
            Code::GetDoubleField => self.get_double_field(),
            Code::SetField => self.set_field(false).map(|_| ()),
            Code::AddField => self.add_field(),
            Code::GetConstant => self.get_constant(),
            Code::GetTaggedElement if self.get_tagged_element().is_some() => Some(()),
            Code::GetDoubleElement if self.get_double_element().is_some() => Some(()),
            Code::GetTypedElement if self.get_typed_element().is_some() => Some(()),
            Code::GetTaggedElement | Code::GetDoubleElement | Code::GetTypedElement => {
                self.count_detour()?;
                self.get_keyed()
            }
            Code::SetSmiElement if self.third().is_smi() && self.set_tagged_element().is_some() => Some(()),
            Code::SetTaggedElement if self.set_tagged_element().is_some() => Some(()),
            Code::SetDoubleElement if self.set_double_element().is_some() => Some(()),
            Code::SetTypedElement if self.set_typed_element().is_some() => Some(()),
            Code::SetSmiElement | Code::SetTaggedElement | Code::SetDoubleElement | Code::SetTypedElement => {
                self.count_detour()?;
                self.set_keyed()
            }
            Code::GetNamed => self.get_named(exit),
            Code::SetNamed => self.set_named(exit),
            Code::GetKeyed => self.get_keyed(),
            Code::SetKeyed => self.set_keyed(),
            Code::GetPrototype => self.finish(self.vm.prototype_of(self.first())),

            Code::Call => self.call(Value::UNDEFINED, Value::UNDEFINED, exit),
            Code::CallMethod => self.call(self.second(), Value::UNDEFINED, exit),
            Code::Construct => self.call(self.second(), self.third(), exit),
            Code::CreateThis => self.create_this(),
            Code::ConstructResult => {
                self.finish(if self.is_receiver(self.first()) { self.first() } else { self.second() })
            }

            Code::LoopHeader => {
                self.tick(self.operation().expected.0)?;
                self.vm.meter().took_back_edge = false;
                self.advance(1)
            }
            Code::JumpToLoop => {
                self.pay(Some(self.operation().data))?;
                let is_counted = self.tick(self.operation().expected.0).is_some();
                self.vm.meter().took_back_edge = !is_counted && self.operation().data.cast_signed() < 0;
                self.advance(self.operation().data.wrapping_add(is_counted.into()))
            }
            Code::Jump => {
                self.pay(Some(self.operation().data))?;
                self.advance(self.operation().data)
            }
            Code::Branch => self.branch(self.is_truthy(self.first())),
            Code::Return => {
                self.pay(None)?;
                self.return_value(exit)
            }
            Code::Suspend => {
                self.pay(None)?;
                self.write(self.second().field(context::slot(coroutine::POINT)), self.operation().expected);
                self.return_value(exit)
            }
        }
    }

    /// Also counts an operation that then misses, since the slow path counts nothing.
    #[inline(always)]
    fn count(&mut self) {
        let position = self.position();
        self.vm.ledger().counts[position] += 1;
        if self.operation().code.is_general_access() {
            let (object, key) = (self.first(), self.second());
            self.with_vm(|vm| vm.bill_access(Payer::Operation(position), position, object, key));
        }
    }

    #[inline(always)]
    fn save_position(&mut self) {
        self.set(frame::POSITION, Value(self.position() as u32));
    }

    /// Comes before a call into the runtime that may fail, since an error asks where it was made.
    #[inline(always)]
    fn publish_frame(&mut self) {
        self.save_position();
        self.vm.stack().top = Frame { base: self.frame(), kind: FrameKind::Interpreter };
    }

    /// Takes one from the tick budget and from a countdown, unless either is used up.
    #[inline(always)]
    fn tick(&mut self, countdown: Address) -> Option<()> {
        let (budget, left): (i32, u32) = (self.cell(TICK_BUDGET).cast_signed(), self.load(countdown));
        if budget <= 0 || left == 0 {
            return None;
        }
        *self.cell(TICK_BUDGET) -= 1;
        self.write(countdown, left - 1);
        Some(())
    }

    #[inline(always)]
    fn branch(&mut self, truth: bool) -> Option<()> {
        let distance = if truth { self.operation().data } else { self.operation().extra };
        // A branch goes forward, which is always affordable.
        if self.vm.meter.is_on && distance > FUSED_DISTANCE {
            self.pay(Some(distance));
        }
        self.advance(distance)
    }

    /// For a jump this far, or else for a return.
    #[inline(always)]
    fn pay(&mut self, distance: Option<u32>) -> Option<()> {
        if !self.vm.meter.is_on {
            return Some(());
        }
        let position = self.position();
        let target = distance.map(|distance| position.wrapping_add_signed(distance.cast_signed() as isize));
        self.vm.meter().try_to_pay(position, target)
    }

    #[inline(always)]
    fn finish_test(&mut self, truth: bool) -> Option<()> {
        self.set(self.operation().result, Value::boolean(truth));
        self.branch(truth)
    }

    #[inline(always)]
    fn finish_unless_hole(&mut self, value: Value) -> Option<()> {
        if value == Value::HOLE { None } else { self.finish(value) }
    }

    #[inline(always)]
    fn is_truthy(&self, value: Value) -> bool {
        value == Value::TRUE || (value != Value::FALSE && self.vm.to_boolean(value))
    }

    #[inline(always)]
    fn is_receiver(&self, value: Value) -> bool {
        self.type_is_at_least(value, InstanceType::FIRST_RECEIVER)
    }

    #[inline(always)]
    fn scoped_address(&self) -> Address {
        let mut holder = self.first();
        for _ in 0..self.operation().extra {
            holder = self.field(holder, context::PARENT);
        }
        holder.field(self.operation().data)
    }

    #[inline(always)]
    fn set_global(&mut self) -> Option<()> {
        let (cell, value) = (self.operation().expected, self.first());
        let fits = match self.field(cell, cell::STATE) {
            CellState::MUTABLE => true,
            CellState::SMI => value.is_smi(),
            CellState::NUMBER => self.number(value).is_some(),
            state => self.has_shape(value, state),
        };
        if !fits {
            return None;
        }
        self.write(cell.field(cell::VALUE), value);
        self.advance(1)
    }
}

//! Making, reading and leaving the frame, as `layout::frame` describes it.

use super::Selector;
use crate::RuntimeEntry;
use crate::x86::Argument::{self, Tagged};
use crate::x86::{Condition, EAX, EBP, EBX, ECX, EDI, EDX, ESI, ESP, Mnemonic::*};
use bailout_bytecode::Register;
use bailout_heap::Value;
use bailout_heap::address_space::cell;
use bailout_heap::layout::{WORD, frame};
use bailout_optimizer::ir::{FrameOp, NodeId};

/// Pushes of up to this many bytes are left to the reserve below the stack limit.
const UNCHECKED_OUTGOING_SIZE: u32 = 256;
/// The return address and the receiver.
const WORDS_BELOW_ARGUMENTS: i32 = 2;

/// The offset from `ebp` of an interpreter's register, or of the receiver or a parameter.
fn slot_of(register: Register) -> i32 {
    let (first, index) = match register {
        Register(0..) => (frame::FIRST_REGISTER, register.0),
        _ => (frame::RECEIVER, register.0 - Register::RECEIVER.0),
    };
    first - i32::from(index) * WORD as i32
}

impl Selector<'_> {
    pub(super) fn frame_operation(&mut self, id: NodeId, operation: FrameOp) -> Option<Argument> {
        use FrameOp::*;
        match operation {
            OsrValue { register } if register.0 >= 0 => {
                return Some(self.load_interpreter_register(register));
            }
            // Nothing before the first node touches `edx`.
            NewTarget {} => return Some(self.fixed_result(EDX)),
            Parameter { register } | OsrValue { register } => self.leave_in_frame(id, slot_of(register)),
            Callee {} => self.leave_in_frame(id, frame::CALLEE),
            AssertType { ty, value } => self.assert_type(value, ty),
            Tick {} => self.tick(),
            CountTicks { count } => self.count_ticks(count),
            Phi {} | Refine { .. } | LoopEntry {} | KeepGuards { .. } => {}
        }
        None
    }

    pub(super) fn enter_frame(&mut self) {
        let calls = self.graph.scheduled().map(|node| &self.graph[node]).filter(|node| node.op.is_call());
        self.function.outgoing_size = calls.map(|call| call.inputs.len() as u32 * WORD).max().unwrap_or(0);
        if self.options.osr_registers.is_some() {
            self.emit(Lea, [ESP.into(), Argument::FrameEnd]);
            self.note("takes over the interpreter's frame, with any spill slots below its registers");
        } else {
            self.pad_arguments();
            self.build_frame();
        }
        self.finish_sequence();
    }

    fn build_frame(&mut self) {
        self.emit(Push, [EBP.into()]);
        self.emit(Mov, [EBP.into(), ESP.into()]);
        self.emit(Push, [EDI.into()]);
        self.note("the callee");
        self.emit(Push, [EAX.into()]);
        self.note("the argument count");
        self.emit(Sub, [ESP.into(), Argument::SpillSize]);
        self.note("spill slots");

        let mut lowest = Argument::from(ESP);
        if self.function.outgoing_size > UNCHECKED_OUTGOING_SIZE {
            self.emit(Lea, [ECX.into(), lowest.at(-(self.function.outgoing_size as i32))]);
            lowest = ECX.into();
        }
        self.emit(Cmp, [lowest, Argument::absolute(cell::STACK_LIMIT)]);
        let overflow = self.label();
        self.jump_if(Condition::Below, overflow);
        self.dead_end(|this| {
            this.bind(overflow);
            this.emit(Lea, [ESP.into(), Argument::frame_slot(frame::ARGUMENT_COUNT)]);
            this.emit(Call, [Argument::Runtime(RuntimeEntry::StackOverflow)]);
            this.emit(Ud2, []);
        });
    }

    /// Makes room for missing arguments, so that every parameter is at a fixed place. Words are
    /// counted as Smis here, like the argument count, so a scale of 2 gives bytes.
    fn pad_arguments(&mut self) {
        let expected = i32::from(self.options.parameter_count);
        if expected == 0 {
            return;
        }
        let [count, index, word, old, new] = [EAX, ECX, EBX, ESI, ESP].map(Argument::from);
        let smi = |integer| Tagged(Value::smi(integer));
        let slot = |base: Argument| base.at(WORDS_BELOW_ARGUMENTS * WORD as i32).indexed(index, 2);
        self.emit(Cmp, [count, smi(expected)]);
        self.note("the argument count against the parameter count");
        self.detour_if(Condition::Below, |this| {
            this.emit(Mov, [old, new]);
            this.emit(Lea, [new, new.at(-expected * WORD as i32).indexed(count, 2)]);
            this.emit(Mov, [index, smi(-WORDS_BELOW_ARGUMENTS)]);
            let slide = this.here();
            this.emit(Mov, [word, slot(old)]);
            this.note("slides the return address, the receiver and the arguments down");
            this.emit(Mov, [slot(new), word]);
            this.emit(Add, [index, smi(1)]);
            this.emit(Cmp, [index, count]);
            this.jump_if(Condition::Less, slide);
            let fill = this.here();
            this.emit(Mov, [slot(new), Tagged(Value::UNDEFINED)]);
            this.emit(Add, [index, smi(1)]);
            this.emit(Cmp, [index, smi(expected)]);
            this.jump_if(Condition::Less, fill);
        });
    }

    /// Unlike the parameters, these slots are hidden from the collector from now on, so the value moves out.
    fn load_interpreter_register(&mut self, register: Register) -> Argument {
        let result = self.result();
        self.emit(Mov, [result, Argument::frame_slot(slot_of(register))]);
        result
    }

    pub(super) fn leave_frame(&mut self, value: NodeId) {
        self.fixed(value, EAX);
        self.emit(Leave, []);
        self.emit(Ret, []);
    }
}

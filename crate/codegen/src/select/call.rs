//! Calls: to JavaScript functions, and to the host.

use super::Selector;
use crate::machine::Exit;
use crate::x86::Argument::{self, Immediate, Tagged};
use crate::x86::{Condition, EAX, ECX, EDI, EDX, ESP, Mnemonic::*, XMM0};
use crate::{Assertion, PointKind, RuntimeEntry};
use bailout_bytecode::Opcode;
use bailout_heap::Value;
use bailout_heap::address_space::cell;
use bailout_heap::layout::{InstanceType, function, shared_function};
use bailout_optimizer::ir::{CallInfo, CallOp, NodeId, Reason, Representation};
use bailout_optimizer::types::{Kinds, Type};
use bailout_speculation::Site;

impl Selector<'_> {
    pub(super) fn call_operation(&mut self, site: Site, operation: CallOp) -> Argument {
        match operation {
            CallOp::Call { info, callee, new_target, receiver, arguments } => {
                self.call(info, callee, new_target, receiver, &arguments)
            }
            CallOp::CallLeaf { callee, receiver, arguments } => self.call_leaf(callee, receiver, &arguments),
            CallOp::Generic { info, inputs } => self.call_generic(info.opcode, site, &inputs),
            CallOp::TakeException {} => self.take_exception(),
        }
    }

    fn call(
        &mut self,
        call: CallInfo,
        callee: NodeId,
        new_target: NodeId,
        receiver: NodeId,
        arguments: &[NodeId],
    ) -> Argument {
        self.push_all(arguments);
        self.push_all(&[receiver]);
        self.pass_callee(callee, new_target);
        self.emit(Mov, [EAX.into(), Tagged(Value::smi(arguments.len() as i32))]);
        self.note("the argument count");
        let entry = match call.shared {
            Some(shared) => Tagged(shared).field(shared_function::ENTRY),
            None => self.load_entry(callee),
        };
        self.call_with_lazy_exit(entry)
    }

    fn call_generic(&mut self, opcode: Opcode, site: Site, inputs: &[NodeId]) -> Argument {
        self.push_all(inputs);
        self.emit(Mov, [EAX.into(), Immediate(inputs.len() as i32)]);
        self.note("the input count");
        self.emit(Mov, [ECX.into(), Immediate(site.function.0 as i32)]);
        self.emit(Mov, [EDX.into(), Immediate(site.offset as i32)]);
        self.note("the function and the bytecode offset, whose feedback and cache it uses");
        self.call_with_lazy_exit(Argument::Runtime(RuntimeEntry::Generic(opcode)))
    }

    fn call_leaf(&mut self, callee: NodeId, receiver: NodeId, arguments: &[NodeId]) -> Argument {
        let mut pushed = vec![Immediate(arguments.len() as i32)];
        pushed.extend([callee, receiver].iter().chain(arguments).map(|&value| self.any(value)));
        let result = self.temporary();
        self.call_helper(RuntimeEntry::CallLeaf, &pushed, Some(result));
        self.emit(Cmp, [result, Tagged(Value::HOLE)]);
        self.note("it declines what could throw or call JavaScript");
        self.deoptimize_if(Condition::Equal, Reason::WrongInstanceType);
        result
    }

    /// A helper preserves every register, so the allocator need not know of the call.
    pub(super) fn call_helper(
        &mut self,
        helper: RuntimeEntry,
        arguments: &[Argument],
        result: Option<Argument>,
    ) {
        for &argument in arguments.iter().rev() {
            self.emit(Push, [argument]);
        }
        self.emit(Call, [Argument::Runtime(helper)]);
        if let Some(result) = result {
            self.emit(Pop, [result]);
        }
    }

    pub(super) fn assert_type(&mut self, value: NodeId, ty: Type) {
        let (node, index) = (&self.graph[value], Immediate(self.function.assertions.len() as i32));
        self.function.assertions.push(Assertion {
            value: format!("{value} = {}", node.op.name()),
            site: node.site,
            representation: node.representation,
            ty,
        });
        let word = if node.representation == Representation::Float64 {
            self.fixed(value, XMM0);
            Immediate(0)
        } else {
            self.any(value)
        };
        self.call_helper(RuntimeEntry::AssertType, &[index, word], None);
    }

    pub(super) fn tick(&mut self) {
        self.count_ticks(1);
        self.detour_if(Condition::Negative, |this| {
            this.emit(Call, [Argument::Runtime(RuntimeEntry::Tick)]);
            this.sequence.return_address = Some(this.here());
        });
    }

    pub(super) fn count_ticks(&mut self, count: i32) {
        self.emit(
            if count < 0 { Add } else { Sub },
            [Argument::absolute(cell::TICK_BUDGET), Immediate(count.abs())],
        );
    }

    fn take_exception(&mut self) -> Argument {
        let (pending, result) = (Argument::absolute(cell::PENDING_EXCEPTION), self.result());
        self.emit(Mov, [result, pending]);
        self.emit(Mov, [pending, Tagged(Value::UNDEFINED)]);
        result
    }

    /// Spill slots are addressed from `ebp`, so the allocator may put its moves between the pushes.
    fn push_all(&mut self, values: &[NodeId]) {
        for &value in values.iter().rev() {
            self.beforehand(|this| {
                let value = this.any(value);
                this.emit(Push, [value]);
            });
        }
    }

    /// The call clobbers every register anyway, so it fills `edi` and `edx` itself.
    fn pass_callee(&mut self, callee: NodeId, new_target: NodeId) {
        let are_the_same = self.source(callee) == self.source(new_target);
        let callee = self.any(callee);
        let new_target = if are_the_same { EDI.into() } else { self.any(new_target) };
        let may_be_in_edi = !are_the_same && matches!(new_target, Argument::Register(..));
        if may_be_in_edi {
            self.emit(Push, [new_target]);
        }
        self.emit(Mov, [EDI.into(), callee]);
        if may_be_in_edi {
            self.emit(Pop, [EDX.into()]);
        } else {
            self.emit(Mov, [EDX.into(), new_target]);
        }
        self.note("new.target");
    }

    /// What is not callable gets an entry that throws, so that one call and one safepoint serve both.
    fn load_entry(&mut self, callee: NodeId) -> Argument {
        let (object, entry, ready) = (Argument::from(EDI), Argument::from(ECX), self.label());
        if self.may_be(callee, !Kinds::FUNCTION) {
            let not_callable = self.out_of_line(ready, |this| {
                this.emit(Mov, [entry, Argument::Runtime(RuntimeEntry::NotCallable)]);
            });
            if self.may_be_smi(callee) {
                self.test_smi(object);
                self.jump_if(Condition::ZERO, not_callable);
            }
            self.compare_instance_type(object, entry, InstanceType::CALLABLE);
            self.jump_if(Condition::NotEqual, not_callable);
        }
        self.emit(Mov, [entry, object.field(function::SHARED)]);
        self.emit(Mov, [entry, entry.field(shared_function::ENTRY)]);
        self.bind(ready);
        entry
    }

    fn call_with_lazy_exit(&mut self, target: Argument) -> Argument {
        self.emit(Call, [target]);
        self.sequence.return_address = Some(self.here());
        self.emit(Lea, [ESP.into(), Argument::FrameEnd]);
        let label = self.label();
        self.sequence.exits.push(Exit { kind: PointKind::Lazy, label });
        self.sequence.clobbers_everything = true;
        self.loaded.clear();
        self.fixed_result(EAX)
    }
}

//! The guest's stack: walking it, and reading and writing interpreter frames.

use super::operation::frame_offset;
use crate::{Address, Call, Frame, FrameKind, FunctionId, Result, Site, Transfer, Value, Vm};
use bailout_heap::Heap;
use bailout_heap::address_space::{RETURN_TO_INTERPRETER, RETURN_TO_RUNTIME, STACK, cell};
use bailout_heap::layout::{WORD, frame, function, shared_function};

/// Below this, the stack is kept for the frames that a deopt adds and for pushes that precede a check.
pub(super) const STACK_LIMIT: Address = STACK.start + (256 << 10);
/// Wrong code may read a little above the outermost frame.
const STACK_BOTTOM: Address = STACK.end - 64;

pub(crate) struct Stack {
    /// The frame on whose behalf Rust code is running.
    pub top: Frame,
    /// The lowest address in use.
    pub(super) pointer: Address,
    /// One for each call from Rust that has not returned.
    pub(super) activations: Vec<Activation>,
    /// How much of the host's stack is in use, in the units of [`Vm::nested`].
    pub(super) host_depth: u32,
    /// Of the function being entered, whose first instruction may read it.
    pub(super) new_target: Value,
    pub(super) tail_call: Option<Call>,
    pub(super) has_overflowed: bool,
}

pub(super) struct Activation {
    pub top: Frame,
    pub pointer: Address,
    pub root_floor: usize,
}

impl Stack {
    pub fn new(heap: &mut Heap) -> Stack {
        heap.memory.write_u32(cell::STACK_LIMIT, STACK_LIMIT);
        Stack {
            top: Frame { base: STACK_BOTTOM, kind: FrameKind::Entry },
            pointer: STACK_BOTTOM,
            activations: Vec::new(),
            host_depth: 0,
            new_target: Value::UNDEFINED,
            tail_call: None,
            has_overflowed: false,
        }
    }

    /// How many roots belong to Rust code that waits for a call.
    pub fn root_floor(&self) -> usize {
        self.activations.last().map_or(0, |activation| activation.root_floor)
    }
}

impl Vm {
    /// Comes first whenever machine code calls the runtime. `stack` points at the return address.
    #[inline]
    pub fn enter_from_machine(&mut self, frame: Address, stack: Address) {
        self.stack.top = Frame { base: frame, kind: FrameKind::Machine { pc_slot: stack } };
        self.stack.pointer = stack;
    }

    pub fn top_frame(&self) -> Frame {
        self.stack.top
    }

    pub fn top_function(&self) -> Option<FunctionId> {
        self.function_of(self.word(self.stack.top.base, frame::CALLEE))
    }

    /// Physical frames, innermost first.
    pub fn frames(&self) -> Vec<Frame> {
        self.walk().collect()
    }

    #[inline]
    pub fn caller_of(&self, frame: Address) -> Frame {
        self.frame_at(
            self.word(frame, frame::CALLER_FRAME).0,
            frame.wrapping_add_signed(frame::RETURN_ADDRESS),
        )
    }

    /// The innermost place in the program itself, built-ins aside.
    pub fn current_site(&self) -> Option<Site> {
        self.sites().find(|site| self.is_user_function(site.function))
    }

    pub fn frame_site(&self, frame: Address) -> Site {
        self.caches.site(self.word(frame, frame::POSITION).0 as usize)
    }

    /// An interpreter frame's receiver, parameters and registers.
    pub fn frame_values(&self, frame: Address) -> Vec<Value> {
        let bytecode = self.record(self.frame_site(frame).function).bytecode.iter();
        bytecode
            .flat_map(|bytecode| bytecode.frame_registers())
            .map(|register| self.register(frame, register))
            .collect()
    }

    /// Makes a physical frame into an interpreter frame at `site`, holding `values` in the order of
    /// [`Vm::frame_values`].
    pub fn rewrite_frame(&mut self, frame: Address, site: Site, values: &[Value]) -> Result<()> {
        let first = self.link(site.function)?;
        let bytecode = self.ensure_bytecode(site.function)?;
        let end = frame_end(frame, bytecode.register_count.into());
        if !STACK.contains(&frame) || end < STACK.start {
            return Err(self.corrupt("a rebuilt frame does not fit on the stack"));
        }
        for (register, &value) in bytecode.frame_registers().zip(values) {
            self.set_word(frame, frame_offset(register), value);
        }
        self.set_word(frame, frame::END, Value(end));
        self.set_position(frame, first + site.offset as usize);
        self.enter_from_interpreter(frame).map(|_| ())
    }

    /// Adds the frame of a callee that had been inlined, as if the interpreter frame `caller` had
    /// called it. `extra` are the arguments beyond its parameters. Gives the new frame.
    pub fn push_frame(
        &mut self,
        caller: Address,
        callee: Value,
        argument_count: u32,
        extra: &[Value],
        site: Site,
        values: &[Value],
    ) -> Result<Address> {
        let parameters = u32::from(self.ensure_bytecode(site.function)?.parameter_count);
        let first_extra = self.end_of(caller).wrapping_sub(extra.len() as u32 * WORD);
        for (index, &value) in (0..).zip(extra) {
            self.heap.memory.write(first_extra.wrapping_add(index * WORD), value);
        }
        let frame = first_extra.wrapping_sub(parameters * WORD + frame::FIRST_ARGUMENT as u32);
        self.set_word(frame, frame::RETURN_ADDRESS, Value(RETURN_TO_INTERPRETER));
        self.write_header(frame, caller, callee, argument_count);
        self.rewrite_frame(frame, site, values).map(|()| frame)
    }

    /// Leaves out built-ins, since it is up to the optimizer whether those have a frame.
    pub(crate) fn program_sites(&self, limit: usize) -> Vec<Site> {
        self.sites().filter(|site| self.is_user_function(site.function)).take(limit).collect()
    }

    pub(crate) fn innermost_site(&self) -> Option<Site> {
        let frame = self.walk().find(|frame| frame.kind != FrameKind::Native)?;
        match (frame.kind, &self.tier) {
            (FrameKind::Machine { .. }, Some(tier)) => tier.innermost_site(self, frame),
            _ => Some(self.frame_site(frame.base)),
        }
    }

    pub(crate) fn trace_stack(&self, visit: &mut dyn FnMut(Value)) {
        visit(self.stack.new_target);
        for frame in self.walk() {
            let (base, callee) = (frame.base, self.word(frame.base, frame::CALLEE));
            visit(callee);
            let shared = self.heap.field(callee, function::SHARED);
            let parameters = self.heap.memory.read_u16(shared.field(shared_function::PARAMETER_COUNT));
            let arguments = self.argument_count(base).max(parameters.into());
            (0..=arguments).for_each(|index| visit(self.word(base + index * WORD, frame::RECEIVER)));
            match (frame.kind, &self.tier) {
                (FrameKind::Interpreter, _) => {
                    let registers = self.end_of(base).max(STACK.start)..base.wrapping_add_signed(frame::END);
                    registers
                        .step_by(WORD as usize)
                        .for_each(|address| visit(self.heap.memory.read(address)));
                }
                (FrameKind::Machine { .. }, Some(tier)) => tier.visit_frame(self, frame, visit),
                _ => {}
            }
        }
    }

    /// Makes an interpreter frame the top one, and gives the position of its current operation.
    #[inline]
    pub(super) fn enter_from_interpreter(&mut self, frame: Address) -> Result<usize> {
        let position = self.word(frame, frame::POSITION).0 as usize;
        if !STACK.contains(&frame) || position >= self.operations.len() {
            return Err(self.corrupt("an interpreter frame was overwritten"));
        }
        self.stack.top = Frame { base: frame, kind: FrameKind::Interpreter };
        self.stack.pointer = self.end_of(frame);
        Ok(position)
    }

    /// The frame at `base`, which is of the kind that the return address at `slot` leads to.
    #[inline]
    pub(super) fn frame_at(&self, base: Address, slot: Address) -> Frame {
        let kind = match self.heap.memory.read_u32(slot) {
            RETURN_TO_INTERPRETER => FrameKind::Interpreter,
            RETURN_TO_RUNTIME => FrameKind::Entry,
            _ => FrameKind::Machine { pc_slot: slot },
        };
        Frame { base, kind }
    }

    /// Callers lie higher, so following them ends.
    pub(super) fn checked_caller_of(&self, frame: Address) -> Option<Frame> {
        Some(self.caller_of(frame)).filter(|caller| frame < caller.base && caller.base < STACK.end)
    }

    #[inline]
    pub(super) fn return_from(&self, frame: Address, value: Value) -> Transfer {
        self.return_to(
            self.word(frame, frame::CALLER_FRAME).0,
            frame.wrapping_add_signed(frame::RETURN_ADDRESS),
            value,
        )
    }

    #[inline]
    pub(super) fn return_to(&self, frame: Address, slot: Address, value: Value) -> Transfer {
        Transfer::Return { value, to: self.heap.memory.read_u32(slot), frame, stack: slot.wrapping_add(WORD) }
    }

    #[inline]
    pub(super) fn write_header(
        &mut self,
        frame: Address,
        caller: Address,
        callee: Value,
        argument_count: u32,
    ) {
        self.set_word(frame, frame::CALLER_FRAME, Value(caller));
        self.set_word(frame, frame::CALLEE, callee);
        self.set_word(frame, frame::ARGUMENT_COUNT, Value::smi(argument_count as i32));
    }

    #[inline]
    pub(super) fn arguments_of(&self, frame: Address) -> impl Iterator<Item = Value> {
        (0..self.argument_count(frame))
            .map(move |index| self.word(frame + index * WORD, frame::FIRST_ARGUMENT))
    }

    #[inline]
    pub(super) fn end_of(&self, frame: Address) -> Address {
        self.word(frame, frame::END).0
    }

    #[inline]
    pub(super) fn set_position(&mut self, frame: Address, position: usize) {
        self.set_word(frame, frame::POSITION, Value(position as u32));
    }

    #[inline]
    pub(super) fn word(&self, frame: Address, offset: i32) -> Value {
        self.heap.memory.read(frame.wrapping_add_signed(offset))
    }

    #[inline]
    pub(super) fn set_word(&mut self, frame: Address, offset: i32, value: Value) {
        self.heap.memory.write(frame.wrapping_add_signed(offset), value);
    }

    #[inline]
    fn argument_count(&self, frame: Address) -> u32 {
        (self.word(frame, frame::ARGUMENT_COUNT).0 >> 1).min(STACK.end.saturating_sub(frame) / WORD)
    }

    fn sites(&self) -> impl Iterator<Item = Site> {
        self.walk().flat_map(|frame| {
            let (interpreted, inlined) = match (frame.kind, &self.tier) {
                (FrameKind::Interpreter, _) => (Some(self.frame_site(frame.base)), Vec::new()),
                (FrameKind::Machine { .. }, Some(tier)) => (None, tier.sites(self, frame)),
                _ => (None, Vec::new()),
            };
            interpreted.into_iter().chain(inlined)
        })
    }

    pub fn walk(&self) -> impl Iterator<Item = Frame> {
        let mut waiting = self.stack.activations.iter().rev();
        let frames = std::iter::successors(Some(self.stack.top), move |frame| match frame.kind {
            FrameKind::Entry => waiting.next().map(|activation| activation.top),
            _ => self.checked_caller_of(frame.base),
        });
        frames.filter(|frame| frame.kind != FrameKind::Entry && STACK.contains(&frame.base))
    }
}

/// The address of an interpreter frame's last word.
#[inline(always)]
pub(super) fn frame_end(frame: Address, register_count: u32) -> Address {
    frame.wrapping_add_signed(frame::END).wrapping_sub(register_count * WORD)
}

//! The form in which the interpreter runs bytecode: one fixed-size operation for each instruction,
//! with its registers as frame offsets and its feedback and cache beside them.

use crate::feedback::{Feedback, Seen};
use crate::{ElementsKind, FunctionId, Result, Site, Value, Vm};
use bailout_bytecode::{Instruction, Opcode, Register};
use bailout_heap::layout::{WORD, context, frame, shared_function};

/// What the fast loop does with an operation. Most are named after their instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Code {
    /// It has never run.
    Unseen,
    /// It has run, and has no fast path or none just now.
    Slow,

    Move,
    /// The value is `data`.
    Load,
    LoadCallee,
    LoadNewTarget,
    ConvertReceiver,
    LoadContext,
    /// `extra` slots.
    CreateContext,
    /// At the offset `data`, `extra` contexts up.
    GetScoped,
    SetScoped,
    /// With the shape `expected` and the shared function `data`.
    CreateClosure,
    ThrowIfHole,
    /// The cell is `expected`.
    GetGlobal,
    SetGlobal,

    Add,
    Subtract,
    Multiply,
    Divide,
    Modulus,
    BitwiseAnd,
    BitwiseOr,
    BitwiseXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightLogical,
    Negate,
    BitwiseNot,
    Increment,
    Decrement,
    ToNumber,
    /// Any operator, on primitives.
    Operator,
    TypeOf,

    // A test goes `data` operations on if it is true and `extra` if not, which skips a jump that follows it.
    LogicalNot,
    Equal,
    StrictEqual,
    LessThan,
    LessThanOrEqual,
    GreaterThan,
    GreaterThanOrEqual,
    /// The [`bailout_bytecode::TypeName`] is `expected`.
    TestTypeOf,
    /// For the value `expected`.
    TestIdentical,
    /// Of a Smi, against the Smi `expected`.
    TestAtMost,
    TestNullish,
    TestReceiver,
    InstanceOf,

    /// With the shape `expected`, which is `data` bytes large.
    CreateObject,
    /// With the shape `expected` and the memento `data`, from `extra` values.
    CreateArray,
    /// With `expected` as its `done`.
    CreateIteratorResult,
    // For the one shape `expected`, at the offset `data`.
    GetField,
    GetOutOfObjectField,
    GetDoubleField,
    /// For the one shape `expected`, at the offset `list`. The value must have the shape `data`, unless that is 0.
    SetField,
    /// It also gives the object the shape `extra`.
    AddField,
    /// For the one shape `expected`, the value `data`.
    GetConstant,
    // For the shapes `expected` and `extra`. Any other case goes on to the access cache `data`.
    GetTaggedElement,
    GetDoubleElement,
    GetTypedElement,
    SetSmiElement,
    SetTaggedElement,
    SetDoubleElement,
    SetTypedElement,
    // Through the access cache `data`.
    GetNamed,
    SetNamed,
    GetKeyed,
    SetKeyed,
    GetPrototype,

    // A call has seen `expected`, has run `data` times and has `extra` arguments.
    Call,
    CallMethod,
    Construct,
    CreateThis,
    ConstructResult,

    /// The function's countdown of iterations is at the address `expected`.
    LoopHeader,
    /// A jump to a loop header, and that header.
    JumpToLoop,
    // By `data` operations.
    Jump,
    /// By `data` operations if the value is truthy, and by `extra` if not.
    Branch,
    Return,
    /// At the point `expected`.
    Suspend,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Operation {
    pub(super) code: Code,
    pub(super) opcode: Opcode,
    /// A [`Target`] for a call, a representation for a store, and a count of detours for an element access.
    pub(super) seen: u8,
    pub(super) kind: ElementsKind,
    /// Without a destination, this is the free word below the frame.
    pub(super) result: i32,
    /// The inputs: two as offsets in bytes, then one more and the start of any list, in words.
    pub(super) first: i32,
    pub(super) second: i32,
    pub(super) third: i16,
    /// An operator has no list, and keeps its [`Seen`] here.
    pub(super) list: i16,
    pub(super) expected: Value,
    pub(super) data: u32,
    pub(super) extra: u32,
}

/// What a call's `expected` is.
pub(super) struct Target;

impl Target {
    pub const NONE: u8 = 0;
    pub const CLOSURE: u8 = 1;
    pub const SHARED_FUNCTION: u8 = 2;
    pub const ANY: u8 = 3;
    /// The function whose `apply` is called.
    pub const APPLIED: u8 = 4;
}

impl Operation {
    pub(super) fn has_call_feedback(&self) -> bool {
        use Opcode::{Call, CallMethod, CallSpread, Construct, ConstructSpread, CreateThis, InstanceOf};
        matches!(
            self.opcode,
            Call | CallMethod | CallSpread | CreateThis | Construct | ConstructSpread | InstanceOf
        )
    }

    #[inline(always)]
    pub(super) fn operands_seen(&self) -> Seen {
        Seen::from_bits_retain(self.list.cast_unsigned())
    }

    #[inline(always)]
    pub(super) fn see_operands(&mut self, seen: Seen) {
        self.list |= seen.bits().cast_signed();
    }

    /// Whether a call or an intrinsic has met a case that optimized code must not bet against. Neither
    /// has any other use for `kind`.
    pub(super) fn is_unusual(&self) -> bool {
        self.kind == ElementsKind::Sparse
    }

    pub(super) fn mark_unusual(&mut self) {
        self.kind = ElementsKind::Sparse;
    }

    /// The one value that only the operation keeps alive.
    pub fn traced_value(&self) -> Option<Value> {
        (self.has_call_feedback()
            || matches!(self.code, Code::CreateObject | Code::GetGlobal | Code::SetGlobal))
        .then_some(self.expected)
    }
}

pub(super) fn frame_offset(register: Register) -> i32 {
    match i32::from(register.0) {
        index if index < 0 => frame::RECEIVER + (-1 - index) * WORD as i32,
        index => frame::FIRST_REGISTER - index * WORD as i32,
    }
}

impl Vm {
    /// The position of the function's first operation. They are made when first needed.
    #[inline]
    pub(crate) fn link(&mut self, function: FunctionId) -> Result<usize> {
        match self.record(function).first_operation {
            Some(first) => Ok(first as usize),
            None => self.add_operations(function),
        }
    }

    #[inline]
    pub(super) fn position_of(&self, site: Site) -> Option<usize> {
        let first = self.functions.get(site.function.0 as usize)?.first_operation?;
        Some(first.checked_add(site.offset)? as usize).filter(|&position| position < self.operations.len())
    }

    #[inline]
    pub(super) fn instruction_at(&self, position: usize) -> (Site, Instruction) {
        let site = self.caches.site(position);
        let bytecode =
            self.record(site.function).bytecode.as_ref().expect("a function with operations has bytecode");
        (site, bytecode.instructions[site.offset as usize])
    }

    /// Sends an instruction that has run back to the slow path.
    pub(crate) fn unquicken(&mut self, site: Site) {
        if let Some(position) = self.position_of(site)
            && self.operations[position].code == Code::CreateArray
        {
            self.operations[position].code = Code::Slow;
        }
    }

    /// Makes the function's operations anew, as if none had run.
    pub(crate) fn clear_feedback(&mut self, function: FunctionId) {
        let record = self.record(function);
        let (Some(first), Some(bytecode)) = (record.first_operation, record.bytecode.clone()) else { return };
        for (position, offset) in (first as usize..).zip(0..bytecode.instructions.len() as u32) {
            self.operations[position] = self.translate(Site { function, offset }, &bytecode);
            self.caches.forget_access(position);
        }
    }

    /// Until [`Vm::start_feedback`], the function counts as one that has never run.
    pub fn postpone_feedback(&mut self, function: FunctionId) {
        self.record_mut(function).calls_before_feedback = None;
    }

    pub fn gathers_feedback(&self, function: FunctionId) -> bool {
        self.record(function).calls_before_feedback.is_some()
    }

    /// The caches cannot work without feedback, so it has been gathered all along, and is now dropped.
    pub fn start_feedback(&mut self, function: FunctionId) {
        let calls = self.counters(function).calls;
        let record = self.record_mut(function);
        record.calls_before_feedback = Some(calls.saturating_sub(1));
        let (Some(first), Some(bytecode)) = (record.first_operation, record.bytecode.clone()) else { return };
        for offset in 0..bytecode.instructions.len() as u32 {
            let (site, position) = (Site { function, offset }, (first + offset) as usize);
            if matches!(
                self.feedback_at(site),
                Feedback::Operands(_) | Feedback::Access(_) | Feedback::Call(_)
            ) {
                self.operations[position] = self.translate(site, &bytecode);
                self.caches.forget_access(position);
            }
        }
    }

    fn add_operations(&mut self, function: FunctionId) -> Result<usize> {
        self.ensure_constants(function)?;
        let bytecode = self.ensure_bytecode(function)?;
        let (first, shared) = (self.operations.len(), self.record(function).shared);
        let count = bytecode.instructions.len() as u32;
        // The fast loop follows these without a check.
        assert!(bytecode.instructions.last().is_some_and(|last| !last.falls_through()));
        assert!(
            bytecode.instructions.iter().filter_map(Instruction::jump_target).all(|target| target < count)
        );
        for offset in 0..count {
            let operation = self.translate(Site { function, offset }, &bytecode);
            self.operations.push(operation);
        }
        self.caches.add_function(function, count);
        if self.ledger.is_on {
            self.ledger.counts.resize(self.operations.len(), 0);
        }
        self.record_mut(function).first_operation = Some(first as u32);
        let memory = &mut self.heap.memory;
        memory.write_u32(shared.field(shared_function::FIRST_OPERATION), first as u32);
        memory.write_u16(shared.field(shared_function::PARAMETER_COUNT), bytecode.parameter_count);
        memory.write_u16(shared.field(shared_function::REGISTER_COUNT), bytecode.register_count);
        self.start_counting(function);
        self.price_new_operations();
        Ok(first)
    }

    /// Only what gathers no feedback is quickened from the start.
    fn translate(&self, site: Site, bytecode: &bailout_bytecode::Function) -> Operation {
        let instructions = &bytecode.instructions;
        let scratch = frame::FIRST_REGISTER - i32::from(bytecode.register_count) * WORD as i32;
        let instruction = instructions[site.offset as usize];
        let inputs = instruction.inputs();
        let input = |index: usize| {
            inputs.get(index).or(inputs.first()).map_or(scratch, |&register| frame_offset(register))
        };
        let in_words = |offset: i32| (offset / WORD as i32) as i16;
        let blank = Operation {
            code: Code::Unseen,
            opcode: instruction.opcode(),
            seen: 0,
            kind: ElementsKind::PackedSmi,
            result: instruction.output().map_or(scratch, frame_offset),
            first: input(0),
            second: input(1),
            third: in_words(input(2)),
            list: 0,
            expected: Value::EXCEPTION,
            data: 0,
            extra: 0,
        };
        let record = self.record(site.function);
        let plain = |code| Operation { code, ..blank };
        let load = |value: Value| Operation { data: value.0, ..plain(Code::Load) };
        let distance = |target: u32| target.wrapping_sub(site.offset);
        let (data, extra) = test_distances(instructions, site.offset);
        let test = |code, expected| Operation { code, expected, data, extra, ..blank };
        let countdown = Value(record.shared.field(shared_function::ITERATIONS_LEFT));
        match instruction {
            Instruction::Move { .. } => plain(Code::Move),
            Instruction::LoadSmi { value, .. } => load(Value::smi(value)),
            Instruction::LoadConstant { constant, .. } => load(record.constants[constant.0 as usize]),
            Instruction::LoadUndefined { .. } => load(Value::UNDEFINED),
            Instruction::LoadNull { .. } => load(Value::NULL),
            Instruction::LoadBoolean { value, .. } => load(Value::boolean(value)),
            Instruction::LoadHole { .. } => load(Value::HOLE),
            Instruction::LoadCallee { .. } => plain(Code::LoadCallee),
            Instruction::LoadNewTarget { .. } => plain(Code::LoadNewTarget),
            Instruction::LoadContext { .. } => plain(Code::LoadContext),
            Instruction::CreateContext { slots, .. } => {
                Operation { extra: slots.into(), ..plain(Code::CreateContext) }
            }
            Instruction::GetScoped { depth, slot, .. } => {
                Operation { data: context::slot(slot), extra: depth.into(), ..plain(Code::GetScoped) }
            }
            Instruction::SetScoped { depth, slot, .. } => {
                Operation { data: context::slot(slot), extra: depth.into(), ..plain(Code::SetScoped) }
            }
            Instruction::RestoreRegister { slot, .. } => {
                Operation { data: context::slot(slot), ..plain(Code::GetScoped) }
            }
            Instruction::SaveRegister { slot, .. } => {
                Operation { data: context::slot(slot), ..plain(Code::SetScoped) }
            }
            Instruction::Suspend { point, .. } => {
                Operation { expected: Value::smi(point), ..plain(Code::Suspend) }
            }
            Instruction::CreateIteratorResult { done, .. } => {
                Operation { expected: Value::boolean(done), ..plain(Code::CreateIteratorResult) }
            }
            Instruction::TestAtMost { limit, .. } => test(Code::TestAtMost, Value::smi(limit)),
            Instruction::TypeOf { .. } => plain(Code::TypeOf),
            Instruction::GetPrototype { .. } => plain(Code::GetPrototype),
            Instruction::ConstructResult { .. } => plain(Code::ConstructResult),
            Instruction::LogicalNot { .. } => test(Code::LogicalNot, blank.expected),
            Instruction::TestTypeOf { name, .. } => test(Code::TestTypeOf, Value(name as u32)),
            Instruction::TestUndefined { .. } => test(Code::TestIdentical, Value::UNDEFINED),
            Instruction::TestNull { .. } => test(Code::TestIdentical, Value::NULL),
            Instruction::TestNullish { .. } => test(Code::TestNullish, blank.expected),
            Instruction::TestReceiver { .. } => test(Code::TestReceiver, blank.expected),
            Instruction::Equal { .. }
            | Instruction::StrictEqual { .. }
            | Instruction::LessThan { .. }
            | Instruction::LessThanOrEqual { .. }
            | Instruction::GreaterThan { .. }
            | Instruction::GreaterThanOrEqual { .. } => test(Code::Unseen, blank.expected),
            Instruction::CreateArray { values: list, .. }
            | Instruction::Call { arguments: list, .. }
            | Instruction::CallMethod { arguments: list, .. }
            | Instruction::Construct { arguments: list, .. } => {
                Operation { list: in_words(frame_offset(list.first)), extra: list.count.into(), ..blank }
            }
            Instruction::LoopHeader { .. } => Operation { expected: countdown, ..plain(Code::LoopHeader) },
            Instruction::Jump { target }
                if instructions[target.0 as usize].opcode() == Opcode::LoopHeader =>
            {
                Operation { expected: countdown, data: distance(target.0), ..plain(Code::JumpToLoop) }
            }
            Instruction::Jump { target } => Operation { data: distance(target.0), ..plain(Code::Jump) },
            Instruction::JumpIfTrue { target, .. } => {
                Operation { data: distance(target.0), extra: 1, ..plain(Code::Branch) }
            }
            Instruction::JumpIfFalse { target, .. } => {
                Operation { data: 1, extra: distance(target.0), ..plain(Code::Branch) }
            }
            Instruction::Return { .. } => plain(Code::Return),
            _ => blank,
        }
    }
}

/// How far control goes from a test that is true, and from one that is false.
fn test_distances(instructions: &[Instruction], offset: u32) -> (u32, u32) {
    let result = instructions[offset as usize].output();
    match instructions.get(offset as usize + 1) {
        Some(&Instruction::JumpIfTrue { condition, target }) if result == Some(condition) => {
            (target.0.wrapping_sub(offset), 2)
        }
        Some(&Instruction::JumpIfFalse { condition, target }) if result == Some(condition) => {
            (2, target.0.wrapping_sub(offset))
        }
        _ => (1, 1),
    }
}
